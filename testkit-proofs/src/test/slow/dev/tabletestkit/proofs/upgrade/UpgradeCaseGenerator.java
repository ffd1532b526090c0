package dev.tabletestkit.proofs.upgrade;

import java.util.List;
import java.util.PrimitiveIterator;
import java.util.SplittableRandom;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Generates a query from a seed, and a second version with one part changed. */
final class UpgradeCaseGenerator {
    /** Each pair of braces lists the alternatives for that position. */
    private static final List<String> TEMPLATES =
            List.of(
                    "SELECT k, {SUM(x)|MAX(x)|SUM(big)|COUNT(DISTINCT s)|AVG(x)}{| + 1} AS n FROM a {|WHERE y > 0} GROUP BY k{|, s}",
                    "SELECT a.x{|, a.s}, b.y{|, b.big} FROM a {|LEFT|FULL} JOIN b ON a.k = b.k {|AND a.x < b.y}",
                    "SELECT a.x, b.{y|s} FROM a {|LEFT} JOIN b ON a.k = b.k AND b.ts BETWEEN a.ts AND a.ts + INTERVAL '{1|2}' MINUTE",
                    "SELECT k, {SUM(x)|COUNT(*)|MAX(y)}{| * 2} AS n FROM TABLE({TUMBLE(TABLE a, DESCRIPTOR(ts),|HOP(TABLE a, DESCRIPTOR(ts), INTERVAL '1' MINUTE,} INTERVAL '{2|4}' MINUTE)) GROUP BY k, window_start, window_end",
                    "SELECT k, x{|, place} FROM (SELECT k, x, y, ROW_NUMBER() OVER (PARTITION BY k ORDER BY {x|y|x DESC}) AS place FROM a) WHERE place <= {1|3|5}",
                    "SELECT k, {x|s|x, y} FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY {k|k, y} ORDER BY {ts|seen} {ASC|DESC}) AS place FROM a) WHERE place = 1",
                    "SELECT k, {SUM(x)|MAX(x)|COUNT(s)} OVER (PARTITION BY k ORDER BY ts {|ROWS BETWEEN 2 PRECEDING AND CURRENT ROW|ROWS BETWEEN 5 PRECEDING AND CURRENT ROW}) AS n FROM a {|WHERE y > 0}");

    private static final Pattern CHOICE = Pattern.compile("\\{(.*?)}");

    private UpgradeCaseGenerator() {}

    static JobUpgradeCase generate(int seed) {
        SplittableRandom random = new SplittableRandom(seed);
        String template = TEMPLATES.get(seed % TEMPLATES.size());
        int[] choices = random.ints(CHOICE.matcher(template).results().count(), 0, 60).toArray();
        String before = expandTemplate(template, choices);
        choices[random.nextInt(choices.length)]++;
        return JobUpgradeCase.of("seed " + seed, before, expandTemplate(template, choices));
    }

    private static String expandTemplate(String template, int[] choices) {
        PrimitiveIterator.OfInt next = IntStream.of(choices).iterator();
        return CHOICE.matcher(template)
                .replaceAll(choice -> {
                    String[] options = choice.group(1).split("\\|", -1);
                    return options[next.nextInt() % options.length];
                });
    }
}
