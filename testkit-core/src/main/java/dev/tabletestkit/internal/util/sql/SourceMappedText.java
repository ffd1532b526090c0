package dev.tabletestkit.internal.util.sql;

import java.util.Arrays;
import java.util.stream.IntStream;

/** Text derived from a script, with each character mapped to its source location. */
public final class SourceMappedText {
    private final String origin;
    private final int[] lineStarts;
    private final String text;
    private final int[] fileOffsets;

    private SourceMappedText(String origin, int[] lineStarts, String text, int[] fileOffsets) {
        this.origin = origin;
        this.lineStarts = lineStarts;
        this.text = text;
        this.fileOffsets = fileOffsets;
    }

    /** Wraps a file's content, stripping the byte-order mark and normalizing line breaks. */
    public static SourceMappedText ofFile(String origin, String content) {
        String text = content.replaceFirst("^\uFEFF", "").replaceAll("\r\n?", "\n");
        int[] lineStarts =
                IntStream.range(0, text.length())
                        .filter(i -> i == 0 || text.charAt(i - 1) == '\n')
                        .toArray();
        return new SourceMappedText(
                origin, lineStarts, text, IntStream.range(0, text.length()).toArray());
    }

    /** Returns {@code file:line:column} for the character at an offset of this text. */
    public String getLocation(int offset) {
        int fileOffset = fileOffsets[offset];
        int searchResult = Arrays.binarySearch(lineStarts, fileOffset);
        int line = searchResult >= 0 ? searchResult : -searchResult - 2;
        return origin + ":" + (line + 1) + ":" + (fileOffset - lineStarts[line] + 1);
    }

    public Builder newBuilder() {
        return new Builder();
    }

    @Override
    public String toString() {
        return text;
    }

    /** Builds a new text from ranges of this one. */
    public final class Builder {
        private final StringBuilder buffer = new StringBuilder();
        private final IntStream.Builder offsets = IntStream.builder();

        public Builder copy(int start, int end) {
            buffer.append(text, start, end);
            Arrays.stream(fileOffsets, start, end).forEach(offsets);
            return this;
        }

        /** Appends generated text, for which errors are reported at {@code sourceOffset}. */
        public Builder insert(String inserted, int sourceOffset) {
            buffer.append(inserted);
            inserted.chars().forEach(_ -> offsets.add(fileOffsets[sourceOffset]));
            return this;
        }

        public int length() {
            return buffer.length();
        }

        public SourceMappedText build() {
            return new SourceMappedText(
                    origin, lineStarts, buffer.toString(), offsets.build().toArray());
        }
    }
}
