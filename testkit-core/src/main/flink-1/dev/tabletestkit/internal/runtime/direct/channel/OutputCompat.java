package dev.tabletestkit.internal.runtime.direct.channel;

/** The methods of Flink's output interfaces that differ between Flink minor versions. */
abstract class OutputCompat {}
