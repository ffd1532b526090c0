package dev.tabletestkit.internal.util;

import java.util.AbstractList;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** List views that compute each element on access and copy nothing. */
public final class LazyLists {
    private LazyLists() {}

    public static <T extends @Nullable Object> List<T> of(int size, IntFunction<T> elementAt) {
        class LazyList extends AbstractList<T> implements RandomAccess {
            @Override
            public T get(int index) {
                return elementAt.apply(Objects.checkIndex(index, size));
            }

            @Override
            public int size() {
                return size;
            }
        }
        return new LazyList();
    }

    /** Returns a view of the current elements of an append-only list. */
    public static <T> List<T> currentPrefix(List<T> appendOnly) {
        return of(appendOnly.size(), appendOnly::get);
    }
}
