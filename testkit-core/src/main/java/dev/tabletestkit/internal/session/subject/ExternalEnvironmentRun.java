package dev.tabletestkit.internal.session.subject;

import dev.tabletestkit.JobFailedException;
import dev.tabletestkit.internal.data.changelog.ChangeTrace;
import dev.tabletestkit.internal.data.changelog.RecordedChangelog;
import dev.tabletestkit.internal.data.changelog.RowIdentity;
import dev.tabletestkit.internal.data.event.Event;
import dev.tabletestkit.internal.data.event.RowDataConverter;
import dev.tabletestkit.internal.data.event.TableId;
import dev.tabletestkit.internal.report.model.Failure;
import dev.tabletestkit.internal.report.model.FailureKind;
import dev.tabletestkit.internal.runtime.cluster.ClusterJob;
import dev.tabletestkit.internal.runtime.job.ChangelogBuffer;
import dev.tabletestkit.internal.runtime.plan.JobIoContext;
import dev.tabletestkit.internal.runtime.plan.JobIoContextHandle;
import dev.tabletestkit.internal.runtime.plan.LookupIndex;
import dev.tabletestkit.internal.runtime.plan.LookupPort;
import dev.tabletestkit.internal.runtime.plan.SinkPort;
import dev.tabletestkit.internal.runtime.plan.SourcePort;
import dev.tabletestkit.internal.runtime.plan.Timeout;
import dev.tabletestkit.internal.runtime.plan.UserExceptionExtractor;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.TimeoutException;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.function.FunctionWithException;

/** Collects the result of a job that a non-kit environment runs in this JVM. */
final class ExternalEnvironmentRun implements JobIoContext {

    private final ChangelogBuffer buffer;

    private ExternalEnvironmentRun(ResolvedSchema schema) {
        buffer = new ChangelogBuffer(RowDataConverter.getRowType(schema));
    }

    /**
     * Runs the job with the default timeout.
     *
     * @param submit starts a job whose sink writes through the given handle
     */
    static RecordedChangelog collect(
            ResolvedSchema schema,
            ZoneId zone,
            boolean updating,
            List<String> key,
            FunctionWithException<JobIoContextHandle, JobClient, Exception> submit) {
        ExternalEnvironmentRun run = new ExternalEnvironmentRun(schema);
        JobIoContextHandle ioHandle = new JobIoContextHandle();
        Runnable unregister = ioHandle.register(run);
        try {
            ClusterJob job = new ClusterJob(submit.apply(ioHandle), Timeout.DEFAULT, unregister);
            try {
                job.getResult().get();
            } finally {
                job.cancel();
            }
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            ExceptionUtils.checkInterrupted(e);
            Throwable cause = UserExceptionExtractor.extract(e);
            boolean timedOut = cause instanceof TimeoutException;
            FailureKind kind = timedOut ? FailureKind.TIMEOUT : FailureKind.JOB_FAILED;
            String error = timedOut ? Timeout.DEFAULT.formatMessage() : "failed\n" + cause;
            String changes = run.buffer.formatRecentChanges(zone);
            throw Failure.of(kind, "The query {error}{changes}", error, changes)
                    .toException(message -> new JobFailedException(message, cause));
        } finally {
            unregister.run();
        }
        return new RecordedChangelog(
                schema,
                run.buffer.getRows(),
                0,
                zone,
                updating || run.buffer.hasUpdates(),
                RowIdentity.getColumnIndexes(key, schema),
                ChangeTrace.UNKNOWN);
    }

    @Override
    public synchronized void write(SinkPort port, RowData row) {
        buffer.add(row, null, 0);
    }

    @Override
    public List<Event.TableEvent> getEvents(SourcePort scan) {
        return List.of();
    }

    @Override
    public List<String> getPartitionColumns(TableId table) {
        return List.of();
    }

    @Override
    public boolean isWatermarkPerRow() {
        return false;
    }

    @Override
    public LookupIndex getLookupIndex(LookupPort port) {
        return new LookupIndex(port);
    }
}
