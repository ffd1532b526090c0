package dev.tabletestkit.internal.runtime.job;

import dev.tabletestkit.internal.data.event.Event;
import dev.tabletestkit.internal.runtime.plan.JobPorts;
import dev.tabletestkit.internal.runtime.plan.OpenWindow;
import dev.tabletestkit.internal.runtime.plan.Plan;
import java.util.List;

/** The recorded writes of a MiniCluster job, which replace the job in later runs. */
record RecordedPlan(JobPorts getPorts, List<Event.Change> writes, List<OpenWindow> windows)
        implements Plan {}
