/** Rejects a classpath on which Flink would fail obscurely, and explains the fix. */
@NullMarked
package dev.tabletestkit.internal.flink.classpath;

import org.jspecify.annotations.NullMarked;
