package dev.tabletestkit.internal.planner.cache;

import dev.tabletestkit.internal.flink.access.InstanceFields;
import dev.tabletestkit.internal.planner.DeferredStatement;
import dev.tabletestkit.internal.planner.EnvironmentSnapshot;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.table.api.PlannerConfig;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.catalog.AbstractCatalog;
import org.apache.flink.table.catalog.CatalogFunctionImpl;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.functions.BuiltInFunctionDefinition;
import org.apache.flink.types.StringValue;
import org.apache.flink.util.function.ThrowingConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Fingerprints Flink objects field by field, which also covers fields of later Flink versions. An
 * object that is not known to be pure data has no fingerprint, and results that depend on it are
 * never cached.
 */
final class Fingerprinter {
    private static final int MAX_DEPTH = 400;

    /** Queries form a DAG with shared nodes, so visiting every path would take too long. */
    private final IdentityHashMap<Object, Optional<Fingerprint>> memoized = new IdentityHashMap<>();

    Optional<Fingerprint> fingerprint(Object data) {
        return new Traversal(0).computeFingerprint(traversal -> traversal.add(data));
    }

    private final class Traversal {
        private final DataOutputSerializer bytes = new DataOutputSerializer(1024);
        private final List<Object> functions = new ArrayList<>();

        private int depth;
        private boolean unsupported;
        private boolean foldedConstants;
        private boolean boundToKit;

        Traversal(int depth) {
            this.depth = depth;
        }

        Optional<Fingerprint> computeFingerprint(ThrowingConsumer<Traversal, IOException> content) {
            try {
                content.accept(this);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            MessageDigest digest = Fingerprint.newDigest();
            digest.update(bytes.getSharedBuffer(), 0, bytes.length());
            var result = new Fingerprint(digest.digest(), functions, foldedConstants, boundToKit);
            return unsupported ? Optional.empty() : Optional.of(result);
        }

        void add(@Nullable Object part) throws IOException {
            if (part == null || unsupported) {
                bytes.writeInt(0);
                return;
            }
            FingerprintTypeInfo typeInfo = FingerprintTypeInfo.of(part.getClass());
            bytes.writeInt(typeInfo.getTypeTag());
            unsupported = ++depth > MAX_DEPTH;
            switch (typeInfo.strategy()) {
                case TEXT -> addText(part.toString());
                case CONSTANT -> addText(((Enum<?>) part).name());
                case CLASS -> bytes.writeInt(FingerprintTypeInfo.of((Class<?>) part).classId());
                case BUILT_IN -> addText(((BuiltInFunctionDefinition) part).getQualifiedName());
                case MARKER -> {}
                case EXPRESSION -> addExpression((ResolvedExpression) part);
                case MAP -> addMap((Map<?, ?>) part);
                case COLLECTION -> addAll((Collection<?>) part);
                case OPTIONAL -> add(((Optional<?>) part).orElse(null));
                case ARRAY -> addArray(part);
                case FUNCTION -> addFunction(part);
                case STATEMENT -> addStatement((DeferredStatement.DeferredOperation) part);
                case STATE ->
                        addMemoized(part, t -> t.add(((EnvironmentSnapshot) part).getContents()));
                case QUERY -> addMemoized(part, traversal -> traversal.addFields(part));
                case CATALOG -> addCatalog((AbstractCatalog) part);
                case PLANNER_CONFIG -> unsupported |= !part.equals(PlannerConfig.EMPTY_CONFIG);
                case FIELDS -> addFields(part);
                case UNKNOWN -> unsupported = true;
            }
            depth--;
        }

        private void addText(String text) throws IOException {
            StringValue.writeString(text, bytes);
        }

        private void addExpression(ResolvedExpression expression) throws IOException {
            addText(expression.asSummaryString());
            add(expression.getOutputDataType());
        }

        private void addMap(Map<?, ?> map) throws IOException {
            List<Map.Entry<?, ?>> entries = new ArrayList<>(map.entrySet());
            if (map.getClass() == HashMap.class && entries.size() > 1) {
                // A HashMap's iteration order depends on its history, so the entries are sorted.
                entries.sort(Comparator.comparing(entry -> String.valueOf(entry.getKey())));
            }
            bytes.writeInt(entries.size());
            for (Map.Entry<?, ?> entry : entries) {
                add(entry.getKey());
                add(entry.getValue());
            }
        }

        private void addArray(Object array) throws IOException {
            int length = Array.getLength(array);
            addAll(IntStream.range(0, length).mapToObj(i -> Array.get(array, i)).toList());
        }

        private void addAll(Collection<?> elements) throws IOException {
            bytes.writeInt(elements.size());
            for (Object element : elements) {
                add(element);
            }
        }

        @SuppressWarnings("ReferenceEquality") // A user function's equals() is not reliable.
        private void addFunction(Object reference) throws IOException {
            int index = 0;
            while (index < functions.size()
                    && functions.get(index) != reference
                    && !(reference instanceof String name && name.equals(functions.get(index)))) {
                index++;
            }
            if (index == functions.size()) {
                functions.add(reference);
            }
            bytes.writeInt(index);
        }

        private void addStatement(DeferredStatement.DeferredOperation part) throws IOException {
            boundToKit = true;
            foldedConstants |= part.getStatement().hasFoldedConstants();
            addText(part.getStatement().getSql());
            bytes.writeInt(part.getIndex());
            add(part.getStatement().getState());
        }

        /** The catalog's content is covered by the snapshot that every key includes. */
        private void addCatalog(AbstractCatalog catalog) throws IOException {
            boundToKit = true;
            unsupported |= !EnvironmentSnapshot.isInMemory(catalog);
            addText(catalog.getName());
            addText(catalog.getDefaultDatabase());
        }

        private void addMemoized(Object part, ThrowingConsumer<Traversal, IOException> content)
                throws IOException {
            Optional<Fingerprint> cached = memoized.get(part);
            if (cached == null) {
                cached = new Traversal(depth).computeFingerprint(content);
                memoized.put(part, cached);
            }
            if (cached.isEmpty()) {
                unsupported = true;
                return;
            }
            Fingerprint fingerprint = cached.get();
            bytes.write(fingerprint.digest());
            for (Object function : fingerprint.functions()) {
                addFunction(function);
            }
            foldedConstants |= fingerprint.foldedConstants();
            boundToKit |= fingerprint.boundToKit();
        }

        private void addFields(Object part) throws IOException {
            for (Field field : InstanceFields.of(part.getClass())) {
                Object value = InstanceFields.read(field, part);
                if (part instanceof ResolvedCatalogTable && value instanceof CatalogTable origin) {
                    addOrigin(origin);
                } else {
                    add(value);
                }
            }
            if (part instanceof CatalogFunctionImpl function) {
                addFunction(function.getClassName());
            }
        }

        /**
         * Skips the unresolved schema, which may contain lambdas and duplicates the resolved one.
         */
        private void addOrigin(CatalogTable origin) throws IOException {
            var strategy = FingerprintTypeInfo.of(origin.getClass()).strategy();
            unsupported |= strategy != FingerprintTypeInfo.Strategy.FIELDS;
            for (Field field :
                    unsupported ? List.<Field>of() : InstanceFields.of(origin.getClass())) {
                if (field.getType() != Schema.class) {
                    add(InstanceFields.read(field, origin));
                }
            }
        }
    }
}
