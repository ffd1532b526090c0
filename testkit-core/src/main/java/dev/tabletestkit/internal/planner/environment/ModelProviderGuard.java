package dev.tabletestkit.internal.planner.environment;

import dev.tabletestkit.internal.flink.access.PlannerAccess;
import java.lang.reflect.InvocationHandler;
import java.util.Set;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.factories.Factory;
import org.apache.flink.table.factories.FactoryUtil;

/**
 * Rejects model providers that are not listed in realConnectors. Uses reflection because models
 * exist only since Flink 2.1.
 */
final class ModelProviderGuard {

    private ModelProviderGuard() {}

    static Factory create(Set<String> realProviders) {
        ClassLoader loader = Factory.class.getClassLoader();
        var type = PlannerAccess.MODEL_PROVIDER_FACTORY.resolve(loader).asSubclass(Factory.class);
        InvocationHandler handler =
                (_, method, arguments) ->
                        method.getName().equals("createModelProvider")
                                ? createProvider(type, arguments[0], realProviders)
                                : method.invoke(type, arguments);
        return (Factory) PlannerAccess.MODEL_PROVIDER_FACTORY.newProxy(loader, handler);
    }

    private static Object createProvider(
            Class<? extends Factory> type, Object context, Set<String> realProviders) {
        var options =
                PlannerAccess.GET_MODEL_OPTIONS.invoke(PlannerAccess.GET_MODEL.invoke(context));
        String provider = String.valueOf(options.get("provider"));
        if (!realProviders.contains(provider)) {
            throw new ValidationException(
                    "The model provider '%s' would access an external system. List it in realConnectors to allow it."
                            .formatted(provider));
        }
        ClassLoader loader = PlannerAccess.GET_MODEL_LOADER.invoke(context);
        Factory factory = FactoryUtil.discoverFactory(loader, type, provider);
        return PlannerAccess.CREATE_MODEL_PROVIDER.invoke(factory, context);
    }
}
