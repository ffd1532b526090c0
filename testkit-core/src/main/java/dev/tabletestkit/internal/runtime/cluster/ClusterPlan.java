package dev.tabletestkit.internal.runtime.cluster;

import dev.tabletestkit.internal.flink.serialization.SerializedTemplate;
import dev.tabletestkit.internal.runtime.plan.JobPorts;
import dev.tabletestkit.internal.runtime.plan.OpenWindow;
import dev.tabletestkit.internal.runtime.plan.Plan;
import dev.tabletestkit.internal.runtime.plan.ScanSource;
import dev.tabletestkit.internal.runtime.plan.StreamGraphAnalysis;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.flink.api.common.InvalidProgramException;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.JobType;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.api.operators.SourceOperatorFactory;
import org.apache.flink.table.api.config.ExecutionConfigOptions;
import org.apache.flink.util.InstantiationUtil;

/**
 * A serialized {@code JobGraph} for the MiniCluster. It does not reference the environment that
 * planned it, so it can be reused; each submission gets its own copy.
 */
public final class ClusterPlan implements Plan {

    private static final Pattern PROCESSING_TIME =
            Pattern.compile("proctime|ProcTime\\]|PROCTIME|stateTtlHints");

    private final ClassLoader classLoader;
    private final long clockMillis;
    private final String clusterReason;
    private final JobPorts ports;
    private final List<OpenWindow> openWindows;
    private final boolean collected;
    private final boolean externalSources;
    private final boolean externalSinks;
    private final boolean bounded;
    private final boolean dependsOnClock;
    private final byte[] jobGraph;

    /**
     * Builds the job graph.
     *
     * @param clockMillis the value of NOW() and similar functions
     * @param parallelism applied to each operator that is parallel in production
     * @param clusterReason why the job cannot run on the direct engine
     */
    public ClusterPlan(
            StreamGraphAnalysis analysis,
            ClassLoader classLoader,
            long clockMillis,
            int parallelism,
            String clusterReason) {
        this.classLoader = classLoader;
        this.clockMillis = clockMillis;
        this.clusterReason = clusterReason;
        for (StreamNode node : analysis.getNodes()) {
            if (node.getParallelism() > 1) {
                node.setParallelism(parallelism);
            }
            if (!node.getInEdges().isEmpty()
                    || StreamGraphAnalysis.getOperator(node) instanceof ScanSource
                    || StreamGraphAnalysis.isValues(node)) {
                SerializedTemplate _ =
                        analysis.serializeNode(node, node.getOperatorFactory(), clockMillis + "L");
            }
        }
        ports = analysis.getPorts();
        openWindows = analysis.getOpenWindows();
        collected = analysis.isCollected();
        List<StreamNode> sources = analysis.getExternalSources();
        externalSources =
                !sources.isEmpty()
                        || analysis.hasInMemorySources()
                        || analysis.getNodes().stream()
                                .anyMatch(StreamGraphAnalysis::isRealConnectorLookup);
        externalSinks = analysis.hasExternalSinks();
        StreamGraph graph = analysis.getGraph();
        boolean batch = graph.getJobType() == JobType.BATCH;
        bounded = batch || sources.stream().allMatch(ClusterPlan::isBoundedSource);
        // Batch mode reads the clock once, at the start of the query.
        dependsOnClock = !batch && usesProcessingTime(analysis);
        // User code may have set these, and Flink 1.20 stores them outside the config.
        graph.setStateBackend(null);
        graph.setCheckpointStorage(null);
        try {
            jobGraph =
                    InstantiationUtil.serializeObject(graph.getJobGraph(classLoader, new JobID()));
        } catch (IOException e) {
            throw new InvalidProgramException("The job cannot be serialized.", e);
        }
    }

    private static boolean isBoundedSource(StreamNode node) {
        return node.getOperatorFactory() instanceof SourceOperatorFactory<?> source
                && source.getBoundedness() == Boundedness.BOUNDED;
    }

    private static boolean usesProcessingTime(StreamGraphAnalysis analysis) {
        Configuration config = analysis.getGraph().getJobConfiguration();
        return analysis.readsClock()
                || !config.get(ExecutionConfigOptions.IDLE_STATE_RETENTION).isZero()
                || analysis.getPorts().scans().stream()
                        .anyMatch(scan -> scan.idleTimeoutMillis() > 0)
                || analysis.getNodes().stream()
                        .map(node -> node.getOperatorName() + node.getOperatorDescription())
                        .anyMatch(text -> PROCESSING_TIME.matcher(text).find());
    }

    @Override
    public JobPorts getPorts() {
        return ports;
    }

    public String getClusterReason() {
        return clusterReason;
    }

    /** Returns the virtual time that is compiled into the plan as a constant. */
    public long getClockMillis() {
        return clockMillis;
    }

    public boolean isCollected() {
        return collected;
    }

    /** Returns whether the job has input besides the timeline, so that runs may differ. */
    public boolean hasExternalSources() {
        return externalSources;
    }

    /** Returns the operators with processing-time timers, which a bounded job ends before. */
    public List<OpenWindow> getOpenWindows() {
        return openWindows;
    }

    @Override
    public boolean hasExternalSinks() {
        return externalSinks;
    }

    /** Returns whether the job is guaranteed to terminate. */
    public boolean isBounded() {
        return bounded;
    }

    /** Returns whether the result can depend on clock advances between rows. */
    public boolean dependsOnClock() {
        return dependsOnClock;
    }

    /** Returns a copy of the graph with a new job id, for one submission. */
    JobGraph newJobGraph() throws IOException, ClassNotFoundException {
        JobGraph graph = InstantiationUtil.deserializeObject(jobGraph, classLoader);
        graph.setJobID(new JobID());
        // The cluster sees only its own class loader's jars, but a test's functions may come from a
        // child loader.
        List<URL> jars = new ArrayList<>();
        for (ClassLoader loader = classLoader;
                loader != null && !loader.equals(JobGraph.class.getClassLoader());
                loader = loader.getParent()) {
            if (loader instanceof URLClassLoader urlLoader) {
                jars.addAll(List.of(urlLoader.getURLs()));
            }
        }
        graph.setClasspaths(jars);
        return graph;
    }

    public ClassLoader getClassLoader() {
        return classLoader;
    }
}
