package dev.tabletestkit.assertions;

import dev.tabletestkit.Changelog;
import dev.tabletestkit.internal.data.changelog.ChangeTrace;
import dev.tabletestkit.internal.data.changelog.RecordedChangelog;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Supplier;
import org.apache.flink.table.catalog.ResolvedSchema;

/** Checks on a {@link Changelog}. */
public class ChangelogAssert extends AbstractChangelogAssert<ChangelogAssert, Changelog> {

    static final AssertFactory<ChangelogAssert, Changelog> TYPE =
            new AssertFactory<>(ChangelogAssert.class, Changelog.class, ChangelogAssert::new);

    /** For AssertJ's soft proxies. Tests call {@link TableKitAssertions}. */
    public ChangelogAssert(Changelog actual) {
        super(actual, TYPE);
    }

    /** Navigates from {@code previous} to the changelog of {@code run}. */
    static ChangelogAssert navigateFrom(
            AbstractKitAssert<?, ?> previous, Supplier<RecordedChangelog> run) {
        return previous.navigate(
                run,
                ChangelogAssert::createPlaceholder,
                changelog -> previous.createNextAssert(TYPE, changelog));
    }

    /** Returns an empty changelog with which a soft chain continues after a failed run. */
    static RecordedChangelog createPlaceholder() {
        return new RecordedChangelog(
                ResolvedSchema.of(),
                List.of(),
                0,
                ZoneOffset.UTC,
                false,
                List.of(),
                ChangeTrace.UNKNOWN);
    }

    @Override
    final Changelog getChangelog() {
        return actual;
    }
}
