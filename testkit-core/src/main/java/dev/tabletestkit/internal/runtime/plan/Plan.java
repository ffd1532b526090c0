package dev.tabletestkit.internal.runtime.plan;

import dev.tabletestkit.internal.runtime.schedule.ParallelismConfig;
import java.util.Map;

/** A planned job, ready for one of the engines. */
public interface Plan {
    JobPorts getPorts();

    /** Returns whether the job processes events one at a time, rather than all at startup. */
    default boolean isIncremental() {
        return false;
    }

    /** Returns the operators of an incremental job. */
    default JobTopology getTopology() {
        return new JobTopology(Map.of());
    }

    /** Returns whether the job was planned as parallel, so that its graph has all shuffles. */
    default boolean isPlannedAsParallel() {
        return false;
    }

    /** Returns an incremental plan with the given parallelism. */
    default Plan withParallelism(ParallelismConfig parallelismConfig) {
        return this;
    }

    /** Returns whether the job writes to external sinks, which a replay would write again. */
    default boolean hasExternalSinks() {
        return false;
    }
}
