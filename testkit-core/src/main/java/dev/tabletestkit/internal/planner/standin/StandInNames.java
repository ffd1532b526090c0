package dev.tabletestkit.internal.planner.standin;

import dev.tabletestkit.internal.data.event.TableId;
import dev.tabletestkit.internal.flink.access.ConnectorAccess;
import dev.tabletestkit.internal.util.LruCache;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.catalog.ContextResolvedTable;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.catalog.ResolvedCatalogTable;

/** Maps catalog names to stand-in ids, and tracks drops and renames. */
public final class StandInNames {

    private static final LruCache<ObjectIdentifier, TableId> PERMANENT_IDS = new LruCache<>(512);
    private static final LruCache<ObjectIdentifier, TableId> TEMPORARY_IDS = new LruCache<>(512);

    private final Map<TableId, TableId> remappedIds = new LinkedHashMap<>();
    private int dropCount;
    private int anonymousCount;

    static boolean isAnonymous(ObjectIdentifier name) {
        return name.toList().size() == 1;
    }

    /** Keeps the name. Flink's factory method would assign a new one, and so a new stand-in. */
    public static ContextResolvedTable resolveAnonymous(
            ObjectIdentifier name, ResolvedCatalogTable table) {
        ContextResolvedTable resolved = ContextResolvedTable.anonymous(table);
        ConnectorAccess.TABLE_IDENTIFIER.set(resolved, name);
        return resolved;
    }

    /** Returns the label used in error messages for the table that now has this name. */
    public String getLabel(ObjectIdentifier name) {
        return (isAnonymous(name) ? resolveId(name, true) : createId(name, false, 0)).label();
    }

    /** Maps a name to an existing stand-in, such as a table's in an earlier environment. */
    public void addAlias(ObjectIdentifier name, boolean temporary, TableId target) {
        remappedIds.put(createId(name, temporary, 0), target);
    }

    TableId resolveId(ObjectIdentifier name, boolean temporary) {
        TableId initialId =
                (temporary ? TEMPORARY_IDS : PERMANENT_IDS)
                        .getOrCompute(name, () -> createId(name, temporary, 0));
        if (isAnonymous(name)) {
            // Flink numbers anonymous tables JVM-wide, so renumber them to be predictable.
            return remappedIds.computeIfAbsent(
                    createId(name, true, 0),
                    _ -> {
                        String label =
                                initialId.label().replaceFirst("\\d+\\*$", ++anonymousCount + "*");
                        return new TableId(initialId.path(), label, true, 0);
                    });
        }
        return remappedIds.getOrDefault(initialId, initialId);
    }

    public void drop(ObjectIdentifier name, boolean temporary) {
        remappedIds.put(createId(name, temporary, 0), createId(name, temporary, ++dropCount));
    }

    public void rename(ObjectIdentifier from, ObjectIdentifier to) {
        remappedIds.put(createId(to, false, 0), resolveId(from, false));
        drop(from, false);
    }

    private static TableId createId(ObjectIdentifier name, boolean temporary, int generation) {
        String label = name.getObjectName();
        List<String> parts = name.toList();
        if (parts.size() == 3
                && !parts.subList(0, 2).equals(List.of("default_catalog", "default_database"))) {
            label =
                    String.join(
                            ".",
                            parts.subList(parts.getFirst().equals("default_catalog") ? 1 : 0, 3));
        }
        return new TableId(String.join("\0", parts), label, temporary, generation);
    }
}
