package dev.tabletestkit.benchmark;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The measurements of all rounds, by case and variant. */
final class BenchmarkResults {
    static final String HEADER =
            "| Case (ms) | Plain Flink | Kit | Ratio | Planning alone |\n|---|--:|--:|--:|--:|";

    private final Map<String, Map<String, List<Double>>> cases = new LinkedHashMap<>();

    void addSample(String name, String variant, double sample) {
        cases.computeIfAbsent(name, _ -> new HashMap<>())
                .computeIfAbsent(variant, _ -> new ArrayList<>())
                .add(sample);
    }

    void addSample(String name, double plain, double kit) {
        addSample(name, "plain", plain);
        addSample(name, "kit", kit);
    }

    void printTable() {
        cases.forEach((name, variants) -> {
            double plain = computeMedian(variants.get("plain"));
            double kit = computeMedian(variants.get("kit"));
            String planningOnly =
                    variants.containsKey("floor")
                            ? String.format(
                                    Locale.ROOT, "%.1f", computeMedian(variants.get("floor")))
                            : "";
            System.out.printf(
                    Locale.ROOT,
                    "| %s | %.1f | %.1f | %.1fx | %s |%n",
                    name,
                    plain,
                    kit,
                    plain / kit,
                    planningOnly);
        });
    }

    static double computeMedian(List<Double> samples) {
        return samples.stream().sorted().toList().get(samples.size() / 2);
    }
}
