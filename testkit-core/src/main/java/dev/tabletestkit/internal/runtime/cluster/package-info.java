/** Runs jobs on the JVM-wide MiniCluster. */
@NullMarked
package dev.tabletestkit.internal.runtime.cluster;

import org.jspecify.annotations.NullMarked;
