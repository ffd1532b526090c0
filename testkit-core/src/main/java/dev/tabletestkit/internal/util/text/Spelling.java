package dev.tabletestkit.internal.util.text;

import java.util.Collection;
import java.util.Comparator;
import java.util.Optional;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Suggests corrections for misspelled words. */
public final class Spelling {
    private Spelling() {}

    /** Returns the closest of {@code words} within an edit distance of {@code maxEdits}. */
    public static Optional<String> findClosest(
            String input, Collection<String> words, int maxEdits) {
        LevenshteinDistance distance = new LevenshteinDistance(maxEdits);
        ToIntFunction<String> edits =
                word -> isTransposition(input, word) ? 1 : distance.apply(input, word);
        return words.stream()
                .filter(word -> edits.applyAsInt(word) >= 0)
                .min(Comparator.comparingInt(edits).thenComparing(Comparator.naturalOrder()));
    }

    /** Returns whether the words differ only by two swapped characters. */
    public static boolean isTransposition(String input, String word) {
        int[] mismatches =
                input.length() != word.length()
                        ? new int[0]
                        : IntStream.range(0, word.length())
                                .filter(i -> input.charAt(i) != word.charAt(i))
                                .toArray();
        return mismatches.length == 2
                && input.charAt(mismatches[0]) == word.charAt(mismatches[1])
                && input.charAt(mismatches[1]) == word.charAt(mismatches[0]);
    }
}
