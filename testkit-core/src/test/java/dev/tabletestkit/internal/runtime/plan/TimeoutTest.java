package dev.tabletestkit.internal.runtime.plan;

import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimeoutTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "-agentlib:jdwp=transport=dt_socket,server=n|true",
                "-Xrunjdwp:transport=dt_socket|true",
                "-Dname=jdwp|false",
                "-javaagent:jacoco.jar|false"
            })
    void debuggerIsDetectedByAgentArgument(String argument, boolean expected) {
        assertThat(Timeout.hasDebuggerAgent(List.of("-Xmx1g", argument))).isEqualTo(expected);
    }
}
