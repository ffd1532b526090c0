package dev.tabletestkit.internal.util.text;

import com.ibm.icu.lang.UCharacter;
import com.ibm.icu.lang.UCharacter.EastAsianWidth;
import com.ibm.icu.lang.UProperty;

/** Measures the width of text in terminal columns. */
public final class DisplayWidth {

    // Nothing below the Hangul Jamo block is wide, so Latin text never loads ICU's tables.
    private static final int FIRST_WIDE = 0x1100;

    private DisplayWidth() {}

    /** Returns the width of {@code text}; CJK characters and emoji count 2, combining marks 0. */
    public static int of(String text) {
        return text.codePoints().map(c -> isCombining(c) ? 0 : isWide(c) ? 2 : 1).sum();
    }

    /** Pads {@code text} with trailing spaces to {@code width}. */
    public static String pad(String text, int width) {
        return text + " ".repeat(Math.max(0, width - of(text)));
    }

    static boolean isWide(int codePoint) {
        if (codePoint < FIRST_WIDE) {
            return false;
        }
        int width = UCharacter.getIntPropertyValue(codePoint, UProperty.EAST_ASIAN_WIDTH);
        return width == EastAsianWidth.WIDE || width == EastAsianWidth.FULLWIDTH;
    }

    private static boolean isCombining(int codePoint) {

        int category = Character.getType(codePoint);
        return category == Character.NON_SPACING_MARK || category == Character.ENCLOSING_MARK;
    }
}
