@NullMarked
package dev.tabletestkit.internal.flink.access;

import org.jspecify.annotations.NullMarked;
