/** Channel queues between subtasks, and the delivery orders that a cluster could produce. */
@NullMarked
package dev.tabletestkit.internal.runtime.schedule;

import org.jspecify.annotations.NullMarked;
