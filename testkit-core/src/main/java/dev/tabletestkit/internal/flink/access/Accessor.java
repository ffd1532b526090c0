package dev.tabletestkit.internal.flink.access;

import java.lang.reflect.AccessibleObject;
import org.apache.flink.FlinkVersion;
import org.jspecify.annotations.Nullable;

/**
 * A member of a Flink class that the kit can reach only by reflection, because it is private or
 * because the planner loader hides its class. Every accessor is a constant of a class in this
 * package, and is resolved on first use. The owner is given by name and is loaded through the
 * target's class loader, since planner classes exist only there.
 */
abstract sealed class Accessor<M extends AccessibleObject> permits FieldAccessor, MethodAccessor {
    final String owner;
    final String name;
    private volatile @Nullable M member;

    Accessor(String owner, String name) {
        this.owner = owner;
        this.name = name;
    }

    abstract M findIn(Class<?> ownerClass) throws ReflectiveOperationException;

    /** Returns the member. A JVM has one copy of each Flink class, so the result is cached. */
    final M resolve(ClassLoader loader) {
        M resolved = member;
        if (resolved == null) {
            try {
                resolved = findIn(Class.forName(owner, false, loader));
            } catch (ReflectiveOperationException e) {
                throw createLinkageError(e);
            }
            resolved.setAccessible(true);
            member = resolved;
        }
        return resolved;
    }

    final LinkageError createLinkageError(ReflectiveOperationException cause) {
        return new LinkageError(
                "%s.%s was not found in Flink %s. Use the kit version that ends in -%3$s."
                        .formatted(owner, name, FlinkVersion.current()),
                cause);
    }
}
