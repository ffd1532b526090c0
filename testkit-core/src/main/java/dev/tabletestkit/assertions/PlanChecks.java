package dev.tabletestkit.assertions;

import static dev.tabletestkit.internal.report.model.FailureKind.CHANGELOG_MODE_DIFFERS;
import static dev.tabletestkit.internal.report.model.FailureKind.NON_DETERMINISTIC_UPDATES;
import static dev.tabletestkit.internal.report.model.FailureKind.UPSERT_KEY_DIFFERS;

import dev.tabletestkit.internal.report.model.Failure;
import dev.tabletestkit.internal.util.text.TableHeader;
import dev.tabletestkit.internal.verification.QuerySubject;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;

/** Implements the checks that plan a query without running it. */
record PlanChecks(QuerySubject query) {

    void checkInsertOnly() {
        if (query.isUpdating()) {
            throw Failure.of(
                            CHANGELOG_MODE_DIFFERS,
                            "Expected an insert-only result, but the query is updating")
                    .diff("", "insert-only", "updating")
                    .advice(
                            "Updates come from an aggregation without a window, an outer join, a Top-N or an updating\nsource. table.explain(ExplainDetail.CHANGELOG_MODE) shows where they start.")
                    .toError();
        }
    }

    void checkUpdating() {
        if (!query.isUpdating()) {
            String summary = "Expected an updating result, but the query is insert-only";
            throw Failure.of(CHANGELOG_MODE_DIFFERS, summary)
                    .diff("", "updating", "insert-only")
                    .toError();
        }
    }

    void checkUpsertKey(List<String> expected) {
        List<List<String>> keys = query.getUpsertKeys();
        if (keys.stream().noneMatch(key -> Set.copyOf(key).equals(Set.copyOf(expected)))) {
            StringJoiner actual = new StringJoiner(" and ").setEmptyValue("none");
            keys.forEach(key -> actual.add(formatKey(key)));
            String template = "Expected the upsert key {expected}, but Flink derives {actual}";
            throw Failure.of(UPSERT_KEY_DIFFERS, template, formatKey(expected), actual.toString())
                    .diff("", formatKey(expected), actual.toString())
                    .toError();
        }
    }

    static void requireDeterministic(List<String> warnings) {
        if (!warnings.isEmpty()) {
            var failure =
                    Failure.of(
                            NON_DETERMINISTIC_UPDATES,
                            "Flink reports updates that are not deterministic");
            warnings.forEach(warning -> failure.fact("{warning}", warning));
            throw failure.fact(
                            "A retraction may then differ from the row that it should retract, so that row remains in the result.")
                    .toError();
        }
    }

    private static String formatKey(List<String> key) {
        return "(" + TableHeader.formatNames(key) + ")";
    }
}
