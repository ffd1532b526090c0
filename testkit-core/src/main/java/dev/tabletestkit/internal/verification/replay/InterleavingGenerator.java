package dev.tabletestkit.internal.verification.replay;

import dev.tabletestkit.internal.verification.Replayable.Step;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Generates alternative arrival orders for a timeline's events. Each table keeps its own order, and
 * an event without a table, such as a clock advance, keeps its position.
 *
 * <p>An order is represented as a sequence of table indexes, one for each table event.
 */
final class InterleavingGenerator {

    private final List<Step> originalOrder;
    private final List<List<Step>> stepsByTable;
    private final List<Integer> originalSequence;

    InterleavingGenerator(List<Step> originalOrder) {
        this.originalOrder = originalOrder;
        var tables = originalOrder.stream().flatMap(step -> step.findTable().stream()).toList();
        List<String> names = tables.stream().distinct().toList();
        originalSequence = tables.stream().map(names::indexOf).toList();
        stepsByTable = names.stream().map(this::getStepsOf).toList();
    }

    private List<Step> getStepsOf(String table) {
        return originalOrder.stream()
                .filter(it -> it.findTable().equals(Optional.of(table)))
                .toList();
    }

    /**
     * Returns the orders other than the original: all if they fit {@code budget}, otherwise the
     * boundary cases and then a random sample.
     */
    Stream<List<Step>> generateAlternatives(int budget, long seed) {
        Set<List<Integer>> orders = new LinkedHashSet<>(List.of(originalSequence));
        addBoundaryOrders(orders);
        if (fitsBudget(budget)) {
            List<Integer> sequence = new ArrayList<>(originalSequence);
            Collections.sort(sequence);
            do {
                orders.add(List.copyOf(sequence));
            } while (nextPermutation(sequence));
        } else {
            Random random = new Random(seed);
            while (orders.size() <= budget) {
                List<Integer> sequence = new ArrayList<>(originalSequence);
                Collections.shuffle(sequence, random);
                orders.add(sequence);
            }
        }
        return orders.stream().skip(1).limit(budget).map(this::toSteps);
    }

    /** Returns whether there are at most {@code budget} orders besides the original. */
    private boolean fitsBudget(int budget) {
        long count = 1;
        int eventCount = 0;
        for (List<Step> table : stepsByTable) {
            for (int i = 1; i <= table.size(); i++) {
                count = count * ++eventCount / i;
                if (count - 1 > budget) {
                    return false;
                }
            }
        }
        return true;
    }

    /** Adds the orders with each table entirely first or last, and round-robin. */
    private void addBoundaryOrders(Set<List<Integer>> orders) {
        List<Integer> roundRobin = new ArrayList<>();
        for (int first = 0; first < stepsByTable.size(); first++) {
            List<Integer> sequence = new ArrayList<>();
            for (int i = 0; i < stepsByTable.size(); i++) {
                int table = (first + i) % stepsByTable.size();
                sequence.addAll(Collections.nCopies(stepsByTable.get(table).size(), table));
            }
            orders.add(List.copyOf(sequence));
            Collections.reverse(sequence);
            orders.add(sequence);
        }
        for (int round = 0; roundRobin.size() < originalSequence.size(); round++) {
            for (int table = 0; table < stepsByTable.size(); table++) {
                if (round < stepsByTable.get(table).size()) {
                    roundRobin.add(table);
                }
            }
        }
        orders.add(roundRobin);
    }

    /** Moves to the next permutation in lexicographic order, if there is one. */
    private static boolean nextPermutation(List<Integer> sequence) {
        int pivot = sequence.size() - 2;
        while (pivot >= 0 && sequence.get(pivot) >= sequence.get(pivot + 1)) {
            pivot--;
        }
        if (pivot < 0) {
            return false;
        }
        int successor = sequence.size() - 1;
        while (sequence.get(successor) <= sequence.get(pivot)) {
            successor--;
        }
        Collections.swap(sequence, pivot, successor);
        Collections.reverse(sequence.subList(pivot + 1, sequence.size()));
        return true;
    }

    private List<Step> toSteps(List<Integer> sequence) {
        var remaining = stepsByTable.stream().map(List::iterator).toList();
        var tables = sequence.iterator();
        return originalOrder.stream()
                .map(step ->
                        step.findTable().isEmpty() ? step : remaining.get(tables.next()).next())
                .toList();
    }
}
