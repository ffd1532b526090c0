package dev.tabletestkit.junit5.internal;

import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import dev.tabletestkit.junit5.FlinkTableTest;
import java.util.ServiceLoader;
import org.junit.jupiter.api.Test;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

class PlannerWarmUpTest {

    @Test
    void serviceLoaderFindsListener() {
        assertThat(ServiceLoader.load(TestExecutionListener.class))
                .hasAtLeastOneElementOfType(PlannerWarmUp.class);
    }

    @Test
    void onlyFlinkTableTestsNeedPlanner() {
        assertThat(needsPlanner(Plain.class)).isFalse();
        assertThat(needsPlanner(OnClass.class)).isTrue();
        assertThat(needsPlanner(OnMethod.class)).isTrue();
    }

    private static boolean needsPlanner(Class<?> sample) {
        return PlannerWarmUp.needsPlanner(
                LauncherFactory.create()
                        .discover(
                                LauncherDiscoveryRequestBuilder.request()
                                        .selectors(selectClass(sample))
                                        .build()));
    }

    static class Plain {
        @Test
        void test() {}
    }

    @FlinkTableTest
    static class OnClass extends Plain {}

    static class OnMethod {
        @Test
        @FlinkTableTest
        void test() {}
    }
}
