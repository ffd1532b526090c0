package dev.tabletestkit.junit5;

import dev.tabletestkit.TableKit;
import dev.tabletestkit.internal.util.text.Secrets;
import dev.tabletestkit.junit5.internal.Failures;
import java.lang.reflect.Method;
import org.apache.flink.util.ExceptionUtils;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.DynamicTestInvocationContext;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;

/** Creates a kit before each test and closes it afterwards. See {@link FlinkTableTest}. */
final class TableKitExtension
        implements BeforeEachCallback, AfterEachCallback, ParameterResolver, InvocationInterceptor {
    private static final Namespace NAMESPACE = Namespace.create(TableKitExtension.class);

    @Override
    public void beforeEach(ExtensionContext test) throws IllegalAccessException {
        TestAnnotations declarations = new TestAnnotations(test);
        if (declarations.getSettings().isEmpty()) {
            throw new ExtensionConfigurationException(
                    LocatedAnnotation.describeElement(test.getRequiredTestMethod())
                            + " is under a @Fixture or an @InjectTable, which need a kit. Add @FlinkTableTest to the method or its class.");
        }
        Secrets.startTracking();
        try {
            TableKit kit =
                    KitBuilderFactory.createBuilder(test, declarations.getSettings()).build();
            // Stored first, so that it is closed even if its setup fails.
            test.getStore(NAMESPACE).put(TableKit.class, kit);
            SetUpFactory.create(declarations).applyTo(kit);
            KitInjector.injectFields(test, kit);
        } catch (RuntimeException | Error failure) {
            ExceptionUtils.rethrow(Failures.toReportable(failure));
        }
    }

    @Override
    public void afterEach(ExtensionContext test) {
        TableKit kit = test.getStore(NAMESPACE).remove(TableKit.class, TableKit.class);
        try {
            if (kit != null) {
                kit.close();
            }
        } catch (RuntimeException | Error failure) {
            ExceptionUtils.rethrow(Failures.toReportable(failure));
        } finally {
            Secrets.stopTracking();
        }
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return KitInjector.supportsParameter(parameter);
    }

    @Override
    public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
        TableKit kit = context.getStore(NAMESPACE).get(TableKit.class, TableKit.class);
        if (kit == null) {
            throw new ParameterResolutionException(
                    "@FlinkTableTest cannot inject "
                            + LocatedAnnotation.describeElement(parameter.getParameter())
                            + ", because each test has a separate kit. Move the parameter to a test, @BeforeEach or @AfterEach method.");
        }
        return KitInjector.resolveParameter(parameter, kit);
    }

    @Override
    public void interceptBeforeEachMethod(
            Invocation<Void> invocation,
            ReflectiveInvocationContext<Method> method,
            ExtensionContext context)
            throws Throwable {
        runInvocation(invocation);
    }

    @Override
    public void interceptTestMethod(
            Invocation<Void> invocation,
            ReflectiveInvocationContext<Method> method,
            ExtensionContext context)
            throws Throwable {
        runInvocation(invocation);
    }

    @Override
    public void interceptTestTemplateMethod(
            Invocation<Void> invocation,
            ReflectiveInvocationContext<Method> method,
            ExtensionContext context)
            throws Throwable {
        runInvocation(invocation);
    }

    @Override
    public void interceptAfterEachMethod(
            Invocation<Void> invocation,
            ReflectiveInvocationContext<Method> method,
            ExtensionContext context)
            throws Throwable {
        runInvocation(invocation);
    }

    @Override
    public <T> T interceptTestFactoryMethod(
            Invocation<T> invocation,
            ReflectiveInvocationContext<Method> method,
            ExtensionContext context)
            throws Throwable {
        return runInvocation(invocation);
    }

    @Override
    public void interceptDynamicTest(
            Invocation<Void> invocation,
            DynamicTestInvocationContext dynamicTest,
            ExtensionContext context)
            throws Throwable {
        runInvocation(invocation);
    }

    /** JUnit passes an OutOfMemoryError to an interceptor, but to no exception handler. */
    private static <T> T runInvocation(Invocation<T> invocation) throws Throwable {
        try {
            return invocation.proceed();
        } catch (Throwable failure) {
            throw Failures.toReportable(Hint.attachTo(failure));
        }
    }
}
