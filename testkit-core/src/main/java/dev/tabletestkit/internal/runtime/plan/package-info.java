/** Types shared by both engines: plans, and the ports that connect a job to the timeline. */
@NullMarked
package dev.tabletestkit.internal.runtime.plan;

import org.jspecify.annotations.NullMarked;
