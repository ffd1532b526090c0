package dev.tabletestkit.internal.planner;

import org.apache.flink.core.execution.JobClient;
import org.apache.flink.types.Row;
import org.jspecify.annotations.Nullable;

/** Fetches the rows of a running query for collect() or print(). */
public interface QueryResultFetcher {
    JobClient getJobClient();

    /** Blocks for the next row. After the last row, returns null or throws the job's failure. */
    @Nullable Row fetchNext();

    /** Cancels the job if it is still running. */
    void cancel();
}
