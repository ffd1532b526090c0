package dev.tabletestkit.internal.planner.environment;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.Catalog;
import org.apache.flink.table.catalog.GenericInMemoryCatalog;
import org.jspecify.annotations.Nullable;

/** The catalog map of a launched job. Rejects catalogs that may access external systems. */
@SuppressWarnings("serial") // Never serialized.
final class ValidatingCatalogMap extends LinkedHashMap<String, Catalog> {
    private static final long serialVersionUID = 1L;
    private static final Pattern CLASS_NAME = Pattern.compile("(?:[a-z]\\w*+/)++[A-Z][\\w$]*+");

    private final Set<String> realConnectors;

    ValidatingCatalogMap(MemoryCatalog builtIn, Set<String> realConnectors) {
        this.realConnectors = realConnectors;
        super.put(builtIn.getName(), builtIn);
    }

    /**
     * Flink opens a catalog between this call and {@link #put}, and opening often connects. The
     * catalog instance is not available yet, so this validates the catalog classes that the caller
     * references.
     */
    @Override
    public boolean containsKey(Object name) {
        if (super.containsKey(name)) {
            return true;
        }
        List<StackWalker.StackFrame> callers =
                StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                        .walk(frames -> frames.skip(1).limit(3).toList());
        if (callers.size() == 3 && callers.get(1).getMethodName().equals("registerCatalog")) {
            List<Class<?>> referenced = findReferencedCatalogs(callers.get(2).getDeclaringClass());
            if (!referenced.contains(GenericInMemoryCatalog.class)) {
                checkAllowed(name.toString(), referenced);
            }
        }
        return false;
    }

    @Override
    public @Nullable Catalog put(String name, Catalog catalog) {
        // Catalogs created by a factory were already validated by their type.
        boolean registered =
                StackWalker.getInstance().walk(frames -> frames.limit(3).toList()).stream()
                        .anyMatch(frame -> frame.getMethodName().equals("registerCatalog"));
        if (registered
                && !(catalog instanceof MemoryCatalog)
                && catalog.getClass() != GenericInMemoryCatalog.class) {
            try {
                checkAllowed(name, List.of(catalog.getClass()));
            } catch (ValidationException e) {
                catalog.close();
                throw e;
            }
        }
        return super.put(name, catalog);
    }

    private void checkAllowed(String name, List<Class<?>> types) {
        if (realConnectors.contains(name)
                || types.stream()
                        .anyMatch(t -> RealConnectorMatcher.matchesClass(realConnectors, t))) {
            return;
        }
        String classNames = types.stream().map(Class::getName).collect(Collectors.joining(" or "));
        throw new ValidationException(
                "The job registers the catalog `%s`%s, which may access an external system. Create it with CREATE CATALOG, which creates a stand-in, or list its name or class in realConnectors."
                        .formatted(name, types.isEmpty() ? "" : " (" + classNames + ")"));
    }

    private static List<Class<?>> findReferencedCatalogs(Class<?> caller) {
        String classFile = "/" + caller.getName().replace('.', '/') + ".class";
        try (InputStream bytes = caller.getResourceAsStream(classFile)) {
            if (bytes == null) {
                return List.of();
            }
            return CLASS_NAME
                    .matcher(new String(bytes.readAllBytes(), StandardCharsets.ISO_8859_1))
                    .results()
                    .map(name -> name.group().replace('/', '.'))
                    .distinct()
                    .flatMap(name -> tryLoadClass(name, caller.getClassLoader()).stream())
                    .filter(type -> Catalog.class.isAssignableFrom(type) && !type.isInterface())
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Optional<Class<?>> tryLoadClass(String name, ClassLoader loader) {
        try {
            return Optional.of(Class.forName(name, false, loader));
        } catch (ClassNotFoundException | LinkageError _) {
            return Optional.empty();
        }
    }
}
