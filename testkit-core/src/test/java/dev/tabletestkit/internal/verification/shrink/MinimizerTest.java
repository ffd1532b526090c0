package dev.tabletestkit.internal.verification.shrink;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MinimizerTest {
    @Test
    void keepsOnlyElementsThatCauseFailure() {
        Random random = new Random(1);
        List<Integer> input = IntStream.range(0, 300).boxed().toList();
        for (int round = 0; round < 50; round++) {
            List<Integer> required =
                    random.ints(0, 300).distinct().limit(4).sorted().boxed().toList();
            var minimizer = new Minimizer<>(input, kept -> kept.containsAll(required));

            Minimizer.removeElements(minimizer);

            assertThat(minimizer.getSmallest()).isEqualTo(required);
        }
    }

    @Test
    void keepsInputIfNoElementIsRemovable() {
        var minimizer = new Minimizer<>(List.of(1, 2, 3), _ -> false);

        Minimizer.removeElements(minimizer);

        assertThat(minimizer.getSmallest()).containsExactly(1, 2, 3);
    }

    @Test
    void bisectFindsEveryThreshold() {
        for (int threshold : IntStream.rangeClosed(0, 20).toArray()) {
            var minimizer = new Minimizer<>(20, value -> value >= threshold);

            minimizer.bisect(20, reduction -> 20 - reduction);

            assertThat(minimizer.getSmallest()).isEqualTo(threshold);
        }
    }
}
