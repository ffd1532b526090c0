package dev.tabletestkit.internal.runtime.direct.graph;

import static dev.tabletestkit.internal.flink.access.RuntimeAccess.COLLECT_ACCUMULATOR_NAME;
import static dev.tabletestkit.internal.flink.access.RuntimeAccess.NODE_PARALLELISM_CONFIGURED;

import dev.tabletestkit.internal.data.event.TableId;
import dev.tabletestkit.internal.flink.serialization.SerializedTemplate;
import dev.tabletestkit.internal.runtime.direct.time.VirtualClock;
import dev.tabletestkit.internal.runtime.plan.InMemorySource;
import dev.tabletestkit.internal.runtime.plan.JobIoContext;
import dev.tabletestkit.internal.runtime.plan.JobIoContextHandle;
import dev.tabletestkit.internal.runtime.plan.JobPorts;
import dev.tabletestkit.internal.runtime.plan.JobTopology;
import dev.tabletestkit.internal.runtime.plan.Plan;
import dev.tabletestkit.internal.runtime.plan.ScanSource;
import dev.tabletestkit.internal.runtime.plan.SourceSinkInspector;
import dev.tabletestkit.internal.runtime.plan.StreamGraphAnalysis;
import dev.tabletestkit.internal.runtime.plan.WriteOperator;
import dev.tabletestkit.internal.runtime.schedule.ParallelismConfig;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.InvalidProgramException;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.graph.StreamEdge;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.table.runtime.generated.GeneratedClass;
import org.apache.flink.table.runtime.operators.CodeGenOperatorFactory;
import org.apache.flink.util.InstantiationUtil;
import org.jspecify.annotations.Nullable;

/**
 * A job's plan for the direct engine: the nodes of its {@code StreamGraph} in topological order.
 *
 * <p>A plan is immutable and does not reference the kit that created it, so any number of runs on
 * any threads can share it. Each {@code JobAttempt} instantiates its own operators from the nodes'
 * templates.
 */
public final class DirectPlan implements Plan {

    public enum Role {
        SCAN,
        /** VALUES, or in-memory elements supplied by the job's code. */
        VALUES,
        OPERATOR,
        PRINT_OR_DISCARD,
        COLLECT,
        WRITE
    }

    /** A node's number of subtasks and number of key groups. */
    public record NodeParallelism(int subtasks, int keyGroups) {
        /** One key group: each further group costs a map per state and changes no result. */
        static final NodeParallelism SINGLE = new NodeParallelism(1, 1);
    }

    /**
     * A node of the plan.
     *
     * @param index its index in topological order
     * @param template never modified: each attempt copies the mutable objects
     * @param mutableState the serialized operator and key selectors; null if they are stateless
     * @param downstreamSinks the tables that its output can affect
     * @param watermarkScanIndex the index of the scan whose watermarks it assigns, or -1
     * @param parallel whether it runs with the job's parallelism
     * @param clusterOperator the corresponding operator on a cluster
     */
    public record Node(
            int index,
            String name,
            Role role,
            NodeComponents template,
            @Nullable SerializedTemplate mutableState,
            List<Edge> edges,
            boolean usesManagedMemory,
            Set<TableId> downstreamSinks,
            int watermarkScanIndex,
            boolean parallel,
            JobTopology.Operator clusterOperator) {
        /** Returns -1 unless the job sets it. */
        public int getMaxParallelism() {
            return clusterOperator.maxParallelism();
        }

        /** Returns the name without the node number, which depends on earlier plans in the JVM. */
        public String getLabel() {
            return name.replaceFirst("\\[\\d+]$", "");
        }

        public boolean affectsAnySink(Set<TableId> sinks) {
            return !Collections.disjoint(downstreamSinks, sinks);
        }

        public NodeComponents copyComponents(JobIoContext ioContext)
                throws IOException, ClassNotFoundException {
            UnaryOperator<Object> bindContext =
                    shared ->
                            shared instanceof JobIoContextHandle
                                    ? new JobIoContextHandle(ioContext)
                                    : shared;
            Object[] copies =
                    mutableState == null
                            ? copyStatelessParts()
                            : (Object[]) mutableState.newCopy(bindContext);
            TypeSerializer<?>[] inputs = template.inputSerializers().clone();
            Arrays.setAll(inputs, i -> inputs[i].duplicate());
            return new NodeComponents(
                    copies[0],
                    (KeySelector<?, ?>[]) copies[1],
                    duplicateSerializer(template.keySerializer()),
                    inputs,
                    duplicateSerializer(template.outputSerializer()));
        }

        /** Copies the factory, because Flink sets the current run's time service on it. */
        private Object[] copyStatelessParts() {
            Object operator =
                    template.operator() instanceof CodeGenOperatorFactory<?> factory
                            ? new CodeGenOperatorFactory<>(factory.getGeneratedClass())
                            : template.operator();
            return new Object[] {operator, template.keySelectors()};
        }
    }

    /** The objects of a node that each job attempt needs its own copy of. */
    @SuppressWarnings("ArrayRecordComponent")
    public record NodeComponents(
            Object operator,
            KeySelector<?, ?>[] keySelectors,
            @Nullable TypeSerializer<?> keySerializer,
            TypeSerializer<?>[] inputSerializers,
            @Nullable TypeSerializer<?> outputSerializer) {}

    private final List<Node> nodes;
    private final ParallelismConfig parallelismConfig;
    private final JobPorts ports;
    private final JobTopology topology;
    private final boolean hasUserCode;
    private final boolean terminatesImmediately;
    private final boolean collected;
    private final ExecutionConfig executionConfig;
    private final Configuration jobConfiguration;
    private final ClassLoader classLoader;

    private DirectPlan(DirectPlan original, ParallelismConfig parallelismConfig) {
        this.parallelismConfig = parallelismConfig;
        nodes = original.nodes;
        ports = original.ports;
        topology = original.topology;
        hasUserCode = original.hasUserCode;
        terminatesImmediately = original.terminatesImmediately;
        collected = original.collected;
        executionConfig = original.executionConfig;
        jobConfiguration = original.jobConfiguration;
        classLoader = original.classLoader;
    }

    public DirectPlan(StreamGraphAnalysis analysis, ClassLoader classLoader, int parallelism) {
        nodes = new ArrayList<>();
        parallelismConfig = ParallelismConfig.of(parallelism);
        this.classLoader = classLoader;
        StreamGraph graph = analysis.getGraph();
        topology = JobTopology.of(graph);
        Map<Integer, Integer> indexById = new HashMap<>();
        for (StreamNode node : analysis.getNodes()) {
            indexById.put(node.getId(), nodes.size());
            Role role = getRole(node);
            NodeComponents components = getComponents(node, role);
            JobTopology.Operator clusterOperator = topology.of(node);
            List<Edge> edges = new ArrayList<>();
            for (StreamEdge edge : node.getInEdges()) {
                int sourceIndex = Objects.requireNonNull(indexById.get(edge.getSourceId()));
                edges.add(new Edge(edge, graph, sourceIndex, clusterOperator.chained()));
            }
            Optional<StreamNode> watermarkedScan = analysis.findWatermarkedScan(node);
            nodes.add(
                    new Node(
                            nodes.size(),
                            node.getOperatorName(),
                            role,
                            components,
                            role == Role.WRITE ? null : serializeState(node, components, analysis),
                            List.copyOf(edges),
                            !node.getManagedMemoryOperatorScopeUseCaseWeights().isEmpty(),
                            Set.copyOf(analysis.getDownstreamSinks(node)),
                            watermarkedScan.map(scan -> indexById.get(scan.getId())).orElse(-1),
                            isParallel(node, clusterOperator, edges, graph),
                            clusterOperator));
        }
        ports = analysis.getPorts();
        hasUserCode = analysis.hasUserCode();
        collected = analysis.isCollected();
        terminatesImmediately =
                collected || (analysis.hasInMemorySources() && ports.scans().isEmpty());
        jobConfiguration = new Configuration(graph.getJobConfiguration());
        executionConfig = copyConfig(graph.getExecutionConfig(), classLoader);
    }

    /** Returns null for stateless scans and projections, as copying dominates startup time. */
    private static @Nullable SerializedTemplate serializeState(
            StreamNode node, NodeComponents components, StreamGraphAnalysis analysis) {
        List<GeneratedClass<?>> generated = analysis.getGeneratedClasses();
        int previousCount = generated.size();
        Object operator = components.operator();
        Object[] parts = {operator, components.keySelectors()};
        SerializedTemplate state =
                analysis.serializeNode(node, parts, VirtualClock.READ_EXPRESSION);
        boolean stateless =
                components.keySelectors().length == 0
                        && (operator instanceof ScanSource
                                || operator.getClass() == CodeGenOperatorFactory.class)
                        && generated.stream().skip(previousCount).allMatch(DirectPlan::isStateless);
        return stateless ? null : state;
    }

    @SuppressWarnings("ReferenceEquality") // A stateless serializer duplicates to itself.
    private static boolean isStateless(GeneratedClass<?> code) {
        return Stream.of(code.getReferences())
                .allMatch(reference ->
                        reference instanceof TypeSerializer<?> type && type.duplicate() == type);
    }

    @SuppressWarnings("unchecked")
    public static <T> @Nullable TypeSerializer<T> duplicateSerializer(
            @Nullable TypeSerializer<?> original) {
        return original == null ? null : (TypeSerializer<T>) original.duplicate();
    }

    private static Role getRole(StreamNode node) {
        Object operator = StreamGraphAnalysis.getOperator(node);
        if (operator instanceof ScanSource) {
            return Role.SCAN;
        }
        if (operator instanceof WriteOperator) {
            return Role.WRITE;
        }
        if (node.getInEdges().isEmpty()) {
            return Role.VALUES;
        }
        if (StreamGraphAnalysis.isCollect(node)) {
            return Role.COLLECT;
        }
        return StreamGraphAnalysis.isPrintOrDiscardSink(node)
                ? Role.PRINT_OR_DISCARD
                : Role.OPERATOR;
    }

    private static NodeComponents getComponents(StreamNode node, Role role) {
        var factory = Objects.requireNonNull(node.getOperatorFactory());
        Object operator =
                switch (role) {
                    case SCAN, WRITE -> StreamGraphAnalysis.getOperator(node);
                    case VALUES ->
                            StreamGraphAnalysis.isValues(node)
                                    ? node.getInputFormat()
                                    : InMemorySource.of(node).orElseThrow();
                    case COLLECT ->
                            COLLECT_ACCUMULATOR_NAME.get(SourceSinkInspector.unwrap(factory));
                    case OPERATOR, PRINT_OR_DISCARD -> factory;
                };
        return new NodeComponents(
                Objects.requireNonNull(operator),
                node.getStatePartitioners(),
                node.getStateKeySerializer(),
                node.getTypeSerializersIn(),
                node.getTypeSerializerOut());
    }

    /**
     * In a graph planned at parallelism 1, a node is parallel if it is not pinned to one subtask
     * and its input can be partitioned.
     */
    private boolean isParallel(
            StreamNode node,
            JobTopology.Operator clusterOperator,
            List<Edge> edges,
            StreamGraph graph) {
        if (node.getParallelism() > 1 || graph.getExecutionConfig().getParallelism() > 1) {
            return node.getParallelism() > 1;
        }
        boolean pinned =
                clusterOperator.maxParallelism() == 1 || NODE_PARALLELISM_CONFIGURED.get(node);
        return !pinned
                && (getRole(node) == Role.SCAN
                        || edges.stream().anyMatch(this::allowsParallelTarget));
    }

    private boolean allowsParallelTarget(Edge edge) {
        return edge.routing == Edge.Routing.FORWARD
                ? nodes.get(edge.sourceIndex).parallel()
                : edge.redistributesRows();
    }

    @Override
    public DirectPlan withParallelism(ParallelismConfig other) {
        return new DirectPlan(this, other);
    }

    @Override
    public boolean isPlannedAsParallel() {
        return executionConfig.getParallelism() > 1;
    }

    /** Returns how many subtasks a node would have in production. */
    public int getProductionParallelism(Node node) {
        return node.parallel() && parallelismConfig.parallelism() > 1
                ? parallelismConfig.getSubtaskCount(node.getMaxParallelism())
                : node.clusterOperator().parallelism();
    }

    public NodeParallelism getParallelism(Node node) {
        return node.parallel() && parallelismConfig.parallelism() > 1
                ? new NodeParallelism(
                        parallelismConfig.getSubtaskCount(node.getMaxParallelism()),
                        parallelismConfig.getKeyGroupCount(node.getMaxParallelism()))
                : NodeParallelism.SINGLE;
    }

    private static ExecutionConfig copyConfig(ExecutionConfig config, ClassLoader classLoader) {
        try {
            return InstantiationUtil.clone(config, classLoader);
        } catch (IOException | ClassNotFoundException e) {
            throw new InvalidProgramException("The job configuration cannot be serialized.", e);
        }
    }

    @Override
    public JobPorts getPorts() {
        return ports;
    }

    @Override
    public boolean isIncremental() {
        return true;
    }

    /** Rejects, as Flink does, an operator with more subtasks than key groups. */
    public void validateParallelism() {
        int parallelism = parallelismConfig.parallelism();
        for (Node node : nodes) {
            int maxParallelism = node.getMaxParallelism();
            if (node.parallel() && maxParallelism > 0 && parallelism > maxParallelism) {
                throw new IllegalStateException(
                        "Parallelism %d exceeds the job's maximum parallelism of %d, so Flink would reject the job."
                                .formatted(parallelism, maxParallelism));
            }
        }
    }

    /** Returns whether the job ends at startup: it is collected, or scans only in-memory rows. */
    public boolean terminatesImmediately() {
        return terminatesImmediately;
    }

    @Override
    public JobTopology getTopology() {
        return topology;
    }

    public boolean isCollected() {
        return collected;
    }

    public boolean hasUserCode() {
        return hasUserCode;
    }

    /** Returns whether an operator may buffer rows until a watermark or a timer. */
    public boolean mayBufferRows() {
        return nodes.stream().anyMatch(node -> node.template().keySerializer() != null);
    }

    public ClassLoader getClassLoader() {
        return classLoader;
    }

    public List<Node> getNodes() {
        return nodes;
    }

    public ExecutionConfig getExecutionConfig() {
        return executionConfig;
    }

    public Configuration getJobConfiguration() {
        return jobConfiguration;
    }
}
