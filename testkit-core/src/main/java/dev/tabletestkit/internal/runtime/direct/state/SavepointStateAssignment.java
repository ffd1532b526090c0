package dev.tabletestkit.internal.runtime.direct.state;

import dev.tabletestkit.internal.connector.profile.ConnectorAbility;
import dev.tabletestkit.internal.runtime.direct.graph.DirectPlan;
import dev.tabletestkit.internal.runtime.plan.ScanSource;
import dev.tabletestkit.internal.runtime.plan.WriteOperator;
import dev.tabletestkit.internal.runtime.schedule.ParallelismConfig;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.table.api.config.ExecutionConfigOptions;

/**
 * Assigns a savepoint's state to the operators of a new job version by operator id, as Flink's
 * JobManager does.
 *
 * <p>Throws {@link RestoreRejectedException} for unclaimed state or a changed maximum parallelism,
 * and if unstable ids or a changed connector make Flink's behavior unpredictable.
 */
public final class SavepointStateAssignment {
    private static final String FRESH_START_ADVICE =
            "Alternatively, start the new version without a savepoint and reprocess its input.";

    private final Savepoint savepoint;
    private final DirectPlan newPlan;
    private final IdentityHashMap<DirectPlan.Node, DirectPlan.Node> newNodeByOld =
            new IdentityHashMap<>();

    public SavepointStateAssignment(Savepoint savepoint, DirectPlan newPlan) {
        this.savepoint = savepoint;
        this.newPlan = newPlan;
        Map<String, DirectPlan.Node> byId = new HashMap<>();
        newPlan.getNodes().forEach(node -> byId.put(node.clusterOperator().id(), node));
        savepoint.plan.getNodes().stream()
                .filter(oldNode -> byId.containsKey(oldNode.clusterOperator().id()))
                .forEach(oldNode ->
                        newNodeByOld.put(oldNode, byId.get(oldNode.clusterOperator().id())));
    }

    private void forEachMatch(BiConsumer<DirectPlan.Node, DirectPlan.Node> action) {
        savepoint.plan.getNodes().stream()
                .filter(newNodeByOld::containsKey)
                .forEach(oldNode ->
                        action.accept(oldNode, Objects.requireNonNull(newNodeByOld.get(oldNode))));
    }

    /** Returns the state, keyed by the node indexes of the new plan. */
    public JobSnapshot assignState() {
        requireStableIds();
        requireAllClaimed();
        Map<Integer, List<OperatorSubtaskState>> state = new HashMap<>();
        forEachMatch((oldNode, newNode) -> {
            requireSameMaxParallelism(oldNode, newNode);
            requireSameConnector(oldNode, newNode);
            List<OperatorSubtaskState> oldState =
                    savepoint.state.byNode().getOrDefault(oldNode.index(), List.of());
            int oldKeyGroups = savepoint.plan.getParallelism(oldNode).keyGroups();
            int newKeyGroups = newPlan.getParallelism(newNode).keyGroups();
            TypeSerializer<?> keySerializer = oldNode.template().keySerializer();
            state.put(
                    newNode.index(),
                    oldKeyGroups == newKeyGroups || keySerializer == null
                            ? oldState
                            : new KeyGroupRedistributor(
                                            keySerializer.duplicate(),
                                            oldKeyGroups,
                                            newKeyGroups,
                                            newPlan.getClassLoader())
                                    .redistribute(oldState));
        });
        return new JobSnapshot(state);
    }

    private void requireStableIds() {
        for (DirectPlan plan : List.of(savepoint.plan, newPlan)) {
            Configuration config = plan.getJobConfiguration();
            if (config.get(ExecutionConfigOptions.TABLE_EXEC_UID_GENERATION)
                            == ExecutionConfigOptions.UidGeneration.ALWAYS
                    && config.get(ExecutionConfigOptions.TABLE_EXEC_UID_FORMAT).contains("<id>")) {
                throw new RestoreRejectedException(
                        List.of(
                                "The kit cannot determine whether Flink would restore it. With 'table.exec.uid.generation' = 'ALWAYS', operator IDs come from a counter in the JVM that submits the job,\nso they depend on every statement that it planned earlier."),
                        "Use a compiled plan, which has fixed IDs.",
                        null);
            }
        }
    }

    private void requireAllClaimed() {
        List<String> unclaimed =
                savepoint.plan.getNodes().stream()
                        .filter(oldNode ->
                                !newNodeByOld.containsKey(oldNode)
                                        && savepoint.hasStateFor(oldNode))
                        .map(SavepointStateAssignment::describeNode)
                        .toList();
        if (!unclaimed.isEmpty()
                && !newPlan.getJobConfiguration()
                        .get(StateRecoveryOptions.SAVEPOINT_IGNORE_UNCLAIMED_STATE)) {
            throw new RestoreRejectedException(
                    List.of(
                            "No operator in the new version matches the state of:\n  "
                                    + String.join("\n  ", unclaimed),
                            "Flink maps state to operators by their position in the job graph, which has changed:\n  "
                                    + String.join("\n  ", describeGraphChanges())),
                    "Keep the job graph's topology, or deploy a compiled plan, which has fixed IDs. Alternatively, discard that state with\n'"
                            + StateRecoveryOptions.SAVEPOINT_IGNORE_UNCLAIMED_STATE.key()
                            + "' = 'true'. "
                            + FRESH_START_ADVICE,
                    null);
        }
    }

    private List<String> describeGraphChanges() {
        List<DirectPlan.Node> removed = new ArrayList<>(savepoint.plan.getNodes());
        List<DirectPlan.Node> added = new ArrayList<>(newPlan.getNodes());
        // Match by description first, then by label. Unmatched nodes were added or removed.
        for (Function<DirectPlan.Node, String> matchKey :
                List.<Function<DirectPlan.Node, String>>of(
                        node -> node.clusterOperator().description(), DirectPlan.Node::getLabel)) {
            removed.removeIf(oldNode ->
                    IntStream.range(0, added.size())
                            .filter(i ->
                                    matchKey.apply(added.get(i)).equals(matchKey.apply(oldNode)))
                            .mapToObj(added::remove)
                            .findFirst()
                            .isPresent());
        }
        List<String> changes =
                Stream.concat(
                                removed.stream().map(node -> "gone: " + describeNode(node)),
                                added.stream().map(node -> "new:  " + describeNode(node)))
                        .toList();
        return changes.isEmpty()
                ? List.of(
                        "The operators are the same, but their order, chaining or UIDs differ, as in a recompiled plan.")
                : changes;
    }

    private static String describeNode(DirectPlan.Node node) {
        if (node.template().operator() instanceof ScanSource scan) {
            return "the source `" + scan.getPort().table() + "`";
        }
        return node.template().operator() instanceof WriteOperator write
                ? "the %s of the sink `%s`"
                        .formatted(write.getStage().name(), write.getPort().table())
                : node.clusterOperator().description();
    }

    /** A chain has the maximum parallelism of its first operator. */
    private static DirectPlan.Node getChainHead(DirectPlan.Node node, DirectPlan plan) {
        return node.clusterOperator().chained()
                ? getChainHead(plan.getNodes().get(node.edges().get(0).sourceIndex), plan)
                : node;
    }

    private void requireSameMaxParallelism(DirectPlan.Node oldNode, DirectPlan.Node newNode) {
        DirectPlan.Node oldHead = getChainHead(oldNode, savepoint.plan);
        int stored =
                ParallelismConfig.of(savepoint.plan.getProductionParallelism(oldHead))
                        .getKeyGroupCount(oldHead.getMaxParallelism());
        int declared = getChainHead(newNode, newPlan).getMaxParallelism();
        if ((declared > 0 && declared != stored)
                || newPlan.getProductionParallelism(newNode) > stored) {
            throw new RestoreRejectedException(
                    List.of(
                            "The savepoint has the maximum parallelism %d for %s.\nThe new version has %s."
                                    .formatted(
                                            stored,
                                            describeNode(oldNode),
                                            declared > 0 && declared != stored
                                                    ? "the maximum parallelism "
                                                            + declared
                                                            + " for "
                                                            + describeNode(newNode)
                                                    : "the parallelism "
                                                            + newPlan.getProductionParallelism(
                                                                    newNode))),
                    "The maximum parallelism cannot be changed or exceeded. For a non-keyed operator it is 1. "
                            + FRESH_START_ADVICE,
                    null);
        }
    }

    private void requireSameConnector(DirectPlan.Node oldNode, DirectPlan.Node newNode) {
        if (savepoint.hasStateFor(oldNode)
                && oldNode.template().operator() instanceof ScanSource oldScan
                && newNode.template().operator() instanceof ScanSource newScan) {
            Set<String> connectors =
                    new TreeSet<>(
                            List.of(
                                    oldScan.getPort()
                                            .verification()
                                            .connector()
                                            .replace("upsert-", ""),
                                    newScan.getPort()
                                            .verification()
                                            .connector()
                                            .replace("upsert-", "")));
            if (connectors.size() > 1
                    && !connectors.contains("")
                    && !newScan.getPort().abilities().contains(ConnectorAbility.STATELESS)) {
                throw new RestoreRejectedException(
                        List.of(
                                "Flink would restore the read position of %s into %s, which uses a different connector. The kit cannot determine how that connector interprets it."
                                        .formatted(describeNode(oldNode), describeNode(newNode))),
                        FRESH_START_ADVICE,
                        null);
            }
        }
    }

    /** Returns a message for each source that would restore offsets of other topics. */
    public List<String> findMismatchedSources() {
        List<String> mismatches = new ArrayList<>();
        forEachMatch((oldNode, newNode) -> {
            if (savepoint.hasStateFor(oldNode)
                    && oldNode.template().operator() instanceof ScanSource oldScan
                    && newNode.template().operator() instanceof ScanSource newScan
                    && !oldScan.getPort().readSpec().topics().names().isEmpty()
                    && !oldScan.getPort().table().equals(newScan.getPort().table())
                    && !newScan.getPort()
                            .readSpec()
                            .topics()
                            .overlaps(oldScan.getPort().readSpec().topics())) {
                mismatches.add(
                        "Flink would restore the offsets of %s into %s, which reads different topics."
                                .formatted(describeNode(oldNode), describeNode(newNode)));
            }
        });
        return mismatches;
    }

    /** Describes the state types, if any, that differ in the new version's {@code newSchemas}. */
    public Optional<RestoreRejectedException> explainFailure(
            Throwable failure, Map<Integer, OperatorStateSchema> newSchemas) {
        List<String> paragraphs = new ArrayList<>();
        forEachMatch((oldNode, newNode) -> {
            OperatorStateSchema oldSchema = savepoint.stateSchemas.get(oldNode.index());
            OperatorStateSchema newSchema = newSchemas.get(newNode.index());
            List<String> changes =
                    oldSchema == null || newSchema == null
                            ? List.of()
                            : oldSchema.describeChanges(newSchema);
            if (!changes.isEmpty()) {
                paragraphs.add(
                        "Old: %s\nNew: %s\n%s"
                                .formatted(
                                        describeNode(oldNode),
                                        describeNode(newNode),
                                        String.join("\n", changes)));
            }
        });
        if (paragraphs.isEmpty()) {
            return Optional.empty();
        }
        String advice =
                "Flink cannot restore state whose fields differ in count, type, nullability or length. Keep the fields unchanged, and compute\nnew values downstream of this operator or in another job. "
                        + FRESH_START_ADVICE;
        return Optional.of(new RestoreRejectedException(paragraphs, advice, failure));
    }
}
