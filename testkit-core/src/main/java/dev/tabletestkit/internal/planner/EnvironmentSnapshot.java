package dev.tabletestkit.internal.planner;

import dev.tabletestkit.internal.flink.access.InstanceFields;
import dev.tabletestkit.internal.planner.environment.MemoryCatalog;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.flink.table.api.PlannerConfig;
import org.apache.flink.table.catalog.CatalogManager;
import org.apache.flink.table.catalog.GenericInMemoryCatalog;
import org.apache.flink.table.catalog.ResolvedCatalogBaseTable;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot of an environment's settings, catalogs, functions and modules, with which a statement
 * is planned later as it would have been when issued.
 *
 * <p>Flink cannot copy these objects, so the snapshot holds a shallow copy of each of their
 * collections and non-final fields.
 */
public final class EnvironmentSnapshot {

    private record SavedField(Object owner, Field field, @Nullable Object value) {
        @Nullable Object readCurrent() {
            return InstanceFields.read(field, owner);
        }
    }

    private final List<Object> roots;
    private final CatalogManager catalogs;
    private final List<SavedField> savedFields = new ArrayList<>();

    EnvironmentSnapshot(List<Object> roots, CatalogManager catalogs) {
        this.roots = roots;
        this.catalogs = catalogs;
        roots.forEach(this::saveFields);
        int rootFieldCount = savedFields.size();
        saveFields(catalogs);
        for (var saved : List.copyOf(savedFields.subList(rootFieldCount, savedFields.size()))) {
            if (saved.value() instanceof Map<?, ?> map) {
                map.values().stream().filter(value -> isInMemory(value)).forEach(this::saveFields);
            }
        }
    }

    /** Returns whether a snapshot captures the entire content of the given catalog. */
    public static boolean isInMemory(Object catalog) {
        return catalog instanceof MemoryCatalog
                || catalog.getClass() == GenericInMemoryCatalog.class;
    }

    private void saveFields(Object owner) {
        for (Field field : InstanceFields.of(owner.getClass())) {
            Object value = InstanceFields.read(field, owner);
            if (value instanceof Map<?, ?> map) {
                savedFields.add(new SavedField(owner, field, copyMap(map)));
            } else if (value instanceof List<?> list) {
                savedFields.add(new SavedField(owner, field, new ArrayList<>(list)));
            } else if (!Modifier.isFinal(field.getModifiers())) {
                savedFields.add(new SavedField(owner, field, value));
            }
        }
    }

    private static Map<?, ?> copyMap(Map<?, ?> map) {
        if (map.isEmpty()) {
            return Map.of();
        }
        return map.getClass() == HashMap.class ? new HashMap<>(map) : new LinkedHashMap<>(map);
    }

    /** Returns the saved collections and values, without the services that only read them. */
    public List<Object> getContents() {
        List<Object> contents = new ArrayList<>();
        for (SavedField savedField : savedFields) {
            Object value = savedField.value();
            boolean isData =
                    value instanceof Map || value instanceof List || value instanceof String;
            contents.add(isData || value instanceof PlannerConfig ? value : "");
        }
        return contents;
    }

    /** Runs the action with this snapshot applied, then restores the current state. */
    <T> T runWith(Supplier<T> action) {
        EnvironmentSnapshot currentState = new EnvironmentSnapshot(roots, catalogs);
        restore();
        try {
            return action.get();
        } finally {
            currentState.restore();
        }
    }

    @SuppressWarnings("unchecked")
    private void restore() {
        for (SavedField savedField : savedFields) {
            Object current = savedField.readCurrent();
            if (Objects.equals(current, savedField.value())) {
                continue;
            }
            if (current instanceof Map<?, ?> map && savedField.value() instanceof Map<?, ?> saved) {
                map.clear();
                ((Map<Object, Object>) map).putAll(saved);
            } else if (current instanceof List<?> list
                    && savedField.value() instanceof List<?> saved) {
                list.clear();
                ((List<Object>) list).addAll(saved);
            } else {
                InstanceFields.write(savedField.field(), savedField.owner(), savedField.value());
            }
        }
    }

    /** Makes the live catalogs re-resolve tables, as time attributes depend on the mode. */
    @SuppressWarnings("unchecked")
    void unresolveLiveTables() {
        for (SavedField savedField : savedFields) {
            if (savedField.readCurrent() instanceof Map<?, ?> map) {
                ((Map<Object, Object>) map)
                        .replaceAll((_, value) ->
                                value instanceof ResolvedCatalogBaseTable<?> t
                                        ? t.getOrigin()
                                        : value);
            }
        }
    }
}
