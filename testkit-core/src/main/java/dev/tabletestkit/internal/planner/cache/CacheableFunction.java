package dev.tabletestkit.internal.planner.cache;

import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.lang.reflect.Method;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.ClassUtils;
import org.apache.flink.table.functions.UserDefinedFunction;
import org.apache.flink.table.functions.UserDefinedFunctionHelper;
import org.jspecify.annotations.Nullable;

/**
 * A user function that affects a plan only through its class and serialized fields, unless the
 * planner folds a call to it.
 *
 * @param instance null if the class is missing, in which case any use of it fails
 */
record CacheableFunction(@Nullable UserDefinedFunction instance) {
    /** Flink-declared methods that are called only at runtime or covered by the cache key. */
    private static final Set<String> SAFE_METHODS =
            Set.of(
                    "open",
                    "close",
                    "finish",
                    "createAccumulator",
                    "getValue",
                    "isDeterministic",
                    "supportsConstantFolding",
                    "equals",
                    "hashCode");

    private static final ClassValue<Boolean> IS_CACHEABLE =
            new ClassValue<>() {
                @Override
                protected Boolean computeValue(Class<?> type) {
                    List<Class<?>> parents = new ArrayList<>(ClassUtils.getAllSuperclasses(type));
                    parents.addAll(ClassUtils.getAllInterfaces(type));
                    Set<String> unsafeMethods =
                            parents.stream()
                                    .filter(CacheableFunction::isFlinkClass)
                                    .flatMap(parent -> Stream.of(parent.getDeclaredMethods()))
                                    .map(Method::getName)
                                    .filter(name -> !SAFE_METHODS.contains(name))
                                    .collect(Collectors.toSet());
                    return Stream.of(type.getMethods())
                            .filter(method -> !isFlinkClass(method.getDeclaringClass()))
                            .noneMatch(method -> unsafeMethods.contains(method.getName()));
                }
            };

    private static boolean isFlinkClass(Class<?> type) {
        return type.getPackageName().equals(UserDefinedFunction.class.getPackageName());
    }

    /** Accepts an instance or a class name. Instantiates now: a constructor may read any state. */
    static Optional<CacheableFunction> of(Object reference, ClassLoader loader) {
        try {
            UserDefinedFunction function =
                    reference instanceof String name
                            ? UserDefinedFunctionHelper.instantiateFunction(
                                    Class.forName(name, false, loader))
                            : (UserDefinedFunction) reference;
            return IS_CACHEABLE.get(function.getClass())
                    ? Optional.of(new CacheableFunction(function))
                    : Optional.empty();
        } catch (ClassNotFoundException e) {
            return Optional.of(new CacheableFunction(null));
        } catch (RuntimeException | LinkageError e) {
            // The planner reports this error if a statement uses the function.
            return Optional.empty();
        }
    }

    /** Returns false if the instance cannot be serialized, which the planner reports. */
    boolean updateDigest(MessageDigest digest) {
        if (instance == null) {
            digest.update((byte) 0);
            return true;
        }
        var bytes = new DigestOutputStream(OutputStream.nullOutputStream(), digest);
        try (var out = new ObjectOutputStream(bytes)) {
            out.writeInt(FingerprintTypeInfo.of(instance.getClass()).classId());
            out.writeBoolean(instance.isDeterministic());
            out.writeBoolean(instance.supportsConstantFolding());
            out.writeObject(instance);
            return true;
        } catch (IOException e) {
            return false;
        }
    }
}
