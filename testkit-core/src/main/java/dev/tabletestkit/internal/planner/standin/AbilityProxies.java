package dev.tabletestkit.internal.planner.standin;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.List;

/** Exposes only selected interfaces of an object, as the planner detects abilities by type. */
final class AbilityProxies {
    private AbilityProxies() {}

    @SuppressWarnings("ReferenceEquality")
    static <T> T createProxy(Class<T> type, List<Class<?>> interfaces, T delegate) {
        InvocationHandler handler =
                (proxy, method, arguments) -> {
                    try {
                        return method.getName().equals("equals")
                                ? proxy == arguments[0]
                                : method.invoke(delegate, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getTargetException();
                    }
                };
        ClassLoader loader = AbilityProxies.class.getClassLoader();
        return type.cast(
                Proxy.newProxyInstance(loader, interfaces.toArray(Class<?>[]::new), handler));
    }
}
