package dev.tabletestkit.internal.verification.replay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletestkit.internal.verification.Replayable.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class InterleavingGeneratorTest {

    /** {@code letter} names the table; a dot is a clock advance. */
    private record Event(char letter, int position) implements Step {
        @Override
        public boolean isRecovery() {
            return false;
        }

        @Override
        public Optional<String> findTable() {
            return letter == '.' ? Optional.empty() : Optional.of(describe());
        }

        @Override
        public boolean isChange() {
            return letter != '.';
        }

        @Override
        public String describe() {
            return String.valueOf(letter);
        }
    }

    private static List<String> generateOrders(String original, int budget, long seed) {
        List<Step> steps =
                IntStream.range(0, original.length())
                        .<Step>mapToObj(i -> new Event(original.charAt(i), i))
                        .toList();
        List<String> orders = new ArrayList<>();
        for (List<Step> order :
                new InterleavingGenerator(steps).generateAlternatives(budget, seed).toList()) {
            for (Step step : steps) {
                Predicate<Step> sameTable = other -> other.findTable().equals(step.findTable());
                assertThat(order.stream().filter(sameTable).toList())
                        .isEqualTo(steps.stream().filter(sameTable).toList());
            }
            orders.add(String.join("", order.stream().map(Step::describe).toList()));
        }
        return orders;
    }

    @Test
    void generatesAllOrdersWithinBudget() {
        assertThat(generateOrders("abab", 5, 1))
                .containsExactlyInAnyOrder("aabb", "abba", "baab", "baba", "bbaa");
        assertThat(generateOrders("aabbcc", 200, 1)).hasSize(89).doesNotHaveDuplicates();
    }

    @Test
    void singleTableHasNoAlternativeOrder() {
        assertThat(generateOrders("aa.a", 200, 1)).isEmpty();
        assertThat(generateOrders("", 200, 1)).isEmpty();
    }

    @Test
    void clockAdvanceKeepsItsPosition() {
        assertThat(generateOrders("a.b", 200, 1)).containsExactly("b.a");
    }

    @Test
    void sampleStartsWithBoundaryOrdersAndIsSeeded() {
        String original = "abbaabbaab";

        List<String> sample = generateOrders(original, 20, 7);

        assertThat(sample)
                .hasSize(20)
                .doesNotHaveDuplicates()
                .doesNotContain(original)
                .startsWith("aaaaabbbbb", "bbbbbaaaaa", "ababababab")
                .isEqualTo(generateOrders(original, 20, 7))
                .isNotEqualTo(generateOrders(original, 20, 8));
        assertThat(generateOrders(original, 1, 7)).hasSize(1);
    }
}
