package dev.tabletestkit.internal.connector.profile;

import java.util.List;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.types.RowKind;

/**
 * Changelog modes with full deletes. Since Flink 2.1, {@code ChangelogMode.upsert()} has key-only
 * deletes.
 */
public final class ChangelogModes {

    public static final ChangelogMode UPSERT =
            of(List.of(RowKind.INSERT, RowKind.UPDATE_AFTER, RowKind.DELETE));

    private ChangelogModes() {}

    public static ChangelogMode of(Iterable<RowKind> kinds) {
        ChangelogMode.Builder builder = ChangelogMode.newBuilder();
        kinds.forEach(builder::addContainedKind);
        return builder.build();
    }
}
