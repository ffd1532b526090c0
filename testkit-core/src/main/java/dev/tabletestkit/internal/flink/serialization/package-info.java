/** Creates independent copies of the objects in a plan. */
@NullMarked
package dev.tabletestkit.internal.flink.serialization;

import org.jspecify.annotations.NullMarked;
