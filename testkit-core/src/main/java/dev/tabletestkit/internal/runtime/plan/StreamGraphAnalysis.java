package dev.tabletestkit.internal.runtime.plan;

import dev.tabletestkit.internal.data.event.TableId;
import dev.tabletestkit.internal.flink.access.OperatorKind;
import dev.tabletestkit.internal.flink.serialization.SerializedTemplate;
import java.lang.invoke.SerializedLambda;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.runtime.jobgraph.JobType;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.api.operators.CoordinatedOperatorFactory;
import org.apache.flink.streaming.api.operators.SimpleInputFormatOperatorFactory;
import org.apache.flink.streaming.api.operators.SimpleOperatorFactory;
import org.apache.flink.streaming.api.operators.SourceOperatorFactory;
import org.apache.flink.streaming.api.operators.collect.CollectSinkOperatorFactory;
import org.apache.flink.streaming.runtime.operators.sink.CommitterOperatorFactory;
import org.apache.flink.streaming.runtime.operators.sink.SinkWriterOperatorFactory;
import org.apache.flink.table.runtime.generated.GeneratedClass;
import org.apache.flink.table.runtime.operators.join.lookup.ResultRetryStrategy;
import org.apache.flink.table.runtime.operators.values.ValuesInputFormat;
import org.jspecify.annotations.Nullable;

/**
 * Analyzes a job's {@code StreamGraph} for both engines: it finds the stand-in scans, lookups and
 * sinks, and any reason why the job cannot run on the direct engine.
 *
 * <p>The constructor visits the nodes in topological order. Lookups, clock reads and user code are
 * only discovered when a node is passed to {@link #serializeNode}.
 */
public final class StreamGraphAnalysis {

    private static final Pattern FRAMEWORK_CLASS =
            Pattern.compile(
                    "\\[*+.|\\[*+L?(java\\.(?!lang\\.invoke)|dev\\.tabletestkit\\.internal\\.|org\\.apache\\.flink\\.(api|cep|configuration|core|formats|runtime|streaming|table|types|util)\\.).*");
    private static final ClassValue<Boolean> IS_USER_CLASS =
            new ClassValue<>() {
                @Override
                protected Boolean computeValue(Class<?> type) {
                    return !FRAMEWORK_CLASS.matcher(type.getName()).matches();
                }
            };

    private final StreamGraph graph;
    private final List<StreamNode> nodes = new ArrayList<>();
    private final List<SourcePort> scans = new ArrayList<>();
    private final List<SinkPort> sinks = new ArrayList<>();
    private final List<StreamNode> externalSources = new ArrayList<>();
    private final List<StreamNode> externalSinks = new ArrayList<>();
    private final Map<Long, LookupPort> lookups = new LinkedHashMap<>();

    private final List<GeneratedClass<?>> generatedClasses = new ArrayList<>();
    private final Set<StreamNode> processingTimeNodes = new LinkedHashSet<>();
    private final Map<Integer, Set<TableId>> downstreamSinks = new HashMap<>();
    private boolean hasValues;
    private boolean hasInMemorySources;
    private boolean readsClock;
    private boolean skipsRetries;
    private boolean hasUserCode;

    public StreamGraphAnalysis(StreamGraph graph) {
        this.graph = graph;
        StandInNodeRewriter.rewriteNodes(graph);
        Set<Integer> visited = new HashSet<>();
        graph.getStreamNodes().stream()
                .filter(node -> node.getOutEdges().isEmpty())
                .sorted(Comparator.comparingInt(StreamNode::getId))
                .forEach(node -> visitNode(node, visited));
    }

    private void visitNode(StreamNode node, Set<Integer> visited) {
        if (!visited.add(node.getId())) {
            return;
        }
        Object operator = getOperator(node);
        if (operator instanceof ScanSource scan) {
            scans.add(scan.getPort());
        } else if (isValues(node)) {
            hasValues = true;
        } else if (InMemorySource.of(node).isPresent()) {
            hasInMemorySources = true;
        } else if (node.getInEdges().isEmpty()) {
            externalSources.add(node);
        } else {
            node.getInEdges().forEach(edge -> visitNode(graph.getSourceVertex(edge), visited));
            if (operator instanceof WriteOperator write) {
                if (write.isWriter()) {
                    sinks.add(write.getPort());
                    markUpstream(node, write.getPort().table());
                }
            } else if ((graph.getSinkIDs().contains(node.getId())
                            || node.getOperatorFactory() instanceof SinkWriterOperatorFactory)
                    && !isPrintOrDiscardSink(node)
                    && !isCollect(node)) {
                externalSinks.add(node);
            }
        }
        nodes.add(node);
    }

    private void markUpstream(StreamNode node, TableId sink) {
        if (getDownstreamSinks(node).add(sink)) {
            node.getInEdges().forEach(edge -> markUpstream(graph.getSourceVertex(edge), sink));
        }
    }

    /** Returns the tables that the node's output can affect. */
    public Set<TableId> getDownstreamSinks(StreamNode node) {
        return downstreamSinks.computeIfAbsent(node.getId(), _ -> new HashSet<>());
    }

    /** Returns the operators that buffer rows until a processing-time timer fires. */
    public List<OpenWindow> getOpenWindows() {
        return processingTimeNodes.stream()
                .map(node -> new OpenWindow(node.getOperatorName(), getDownstreamSinks(node)))
                .toList();
    }

    /** Returns the node's operator or source, or its factory if that creates it lazily. */
    public static @Nullable Object getOperator(StreamNode node) {
        return switch (node.getOperatorFactory()) {
            case SourceOperatorFactory<?> source -> SourceSinkInspector.unwrap(source);
            case SimpleOperatorFactory<?> simple -> simple.getOperator();
            case null, default -> node.getOperatorFactory();
        };
    }

    public static boolean isValues(StreamNode node) {
        return node.getOperatorFactory() instanceof SimpleInputFormatOperatorFactory<?> factory
                && (Object) factory.getInputFormat() instanceof ValuesInputFormat;
    }

    public static boolean isPrintOrDiscardSink(StreamNode node) {
        return node.getOperatorFactory() != null
                && OperatorKind.PRINT_OR_DISCARD_SINK.matchesClass(
                        SourceSinkInspector.unwrap(node.getOperatorFactory()));
    }

    public static boolean isCollect(StreamNode node) {
        return node.getOperatorFactory() instanceof CollectSinkOperatorFactory;
    }

    public boolean hasInMemorySources() {
        return hasInMemorySources;
    }

    /** Returns the scan for which the node assigns watermarks, if any. */
    public Optional<StreamNode> findWatermarkedScan(StreamNode node) {
        return getOperator(node) instanceof StandInWatermarkAssigner
                ? StandInNodeRewriter.findUpstreamScan(node, graph)
                : Optional.empty();
    }

    public StreamGraph getGraph() {
        return graph;
    }

    /** Returns the nodes in topological order. */
    public List<StreamNode> getNodes() {
        return nodes;
    }

    /**
     * Serializes a node's objects and records what they contain. {@link #getPorts()} is complete
     * only after this has been called for every node.
     *
     * @param clockExpression a Java expression of epoch milliseconds that replaces the wall clock
     */
    public SerializedTemplate serializeNode(StreamNode node, Object parts, String clockExpression) {
        Object operator = getOperator(node);
        return new SerializedTemplate(
                parts,
                part -> {
                    hasUserCode |= isUserCode(part);
                    if (ProcessingTimeOperators.buffersRows(operator, part)) {
                        processingTimeNodes.add(node);
                    }
                    if (part instanceof GeneratedClass<?> code) {
                        generatedClasses.add(code);
                        if (ClockCallRewriter.mayReadClock(code)) {
                            readsClock = true;
                            ClockCallRewriter.redirectClockCalls(code, clockExpression);
                        }
                    } else if (part instanceof LookupPort port) {
                        lookups.put(port.id(), port);
                    } else if (part instanceof ResultRetryStrategy) {
                        // Flink sleeps between retries, and a stand-in cannot change meanwhile.
                        skipsRetries = true;
                        return ResultRetryStrategy.NO_RETRY_STRATEGY;
                    }
                    return part;
                });
    }

    private static boolean isUserCode(Object part) {
        return part instanceof SerializedLambda lambda
                ? !FRAMEWORK_CLASS.matcher(lambda.getImplClass().replace('/', '.')).matches()
                : IS_USER_CLASS.get(part.getClass());
    }

    public JobPorts getPorts() {
        return new JobPorts(
                List.copyOf(scans),
                List.copyOf(lookups.values()),
                List.copyOf(sinks),
                hasValues || hasInMemorySources || !externalSources.isEmpty(),
                skipsRetries);
    }

    public List<GeneratedClass<?>> getGeneratedClasses() {
        return generatedClasses;
    }

    /** Returns whether generated code calls NOW() or a similar function. */
    public boolean readsClock() {
        return readsClock;
    }

    /** Returns whether an operator references an object of a non-Flink, non-JDK class. */
    public boolean hasUserCode() {
        return hasUserCode;
    }

    public List<StreamNode> getExternalSources() {
        return externalSources;
    }

    public boolean hasExternalSinks() {
        return !externalSinks.isEmpty();
    }

    /** Returns whether a client collects the job's rows, so that it cannot finish alone. */
    public boolean isCollected() {
        return nodes.stream().anyMatch(StreamGraphAnalysis::isCollect);
    }

    /**
     * Returns the reason why the job requires the MiniCluster, if any.
     *
     * @param sinksMayBeReal whether a sink that is not a stand-in may be a real connector
     */
    public Optional<String> findClusterReason(boolean sinksMayBeReal) {
        if (graph.getJobType() == JobType.BATCH) {
            return Optional.of("it runs in batch mode");
        }

        if (!externalSources.isEmpty()) {
            return formatReason(
                    "reads a real connector or a DataStream source", externalSources.get(0));
        }
        // A job that writes stand-ins is replayed, which would repeat external writes.
        if (!externalSinks.isEmpty() && (sinksMayBeReal || !sinks.isEmpty())) {
            return formatReason(
                    "writes to a real connector or a DataStream sink", externalSinks.get(0));
        }
        for (StreamNode node : nodes) {
            if ((node.getOperatorFactory() instanceof CoordinatedOperatorFactory
                            && !node.getInEdges().isEmpty()
                            && !isCollect(node))
                    || node.getOperatorFactory() instanceof CommitterOperatorFactory) {
                return formatReason("has an operator that requires a JobManager", node);
            }
            if (sinksMayBeReal && isRealConnectorLookup(node)) {
                return formatReason("looks up a real connector", node);
            }
        }
        return graph.getJobConfiguration().contains(PipelineOptions.CACHED_FILES)
                ? Optional.of("it uses the distributed cache")
                : Optional.empty();
    }

    public static boolean isRealConnectorLookup(StreamNode node) {
        if (!OperatorKind.LOOKUP_JOIN.matchesName(node.getOperatorName())) {
            return false;
        }
        List<Object> parts = new ArrayList<>();
        SerializedTemplate _ =
                new SerializedTemplate(
                        Objects.requireNonNull(node.getOperatorFactory()),
                        part -> {
                            parts.add(part);
                            return part;
                        });
        return parts.stream().noneMatch(LookupPort.class::isInstance);
    }

    private static Optional<String> formatReason(String reason, StreamNode node) {
        return Optional.of("it " + reason + " (" + node.getOperatorName() + ")");
    }
}
