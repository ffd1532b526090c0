package dev.tabletestkit.internal.runtime.plan;

/** Flink's marker interface for sink writers. Its package depends on the Flink version. */
@SuppressWarnings("deprecation")
interface YieldingFactoryCompat<T>
        extends org.apache.flink.streaming.api.operators.YieldingOperatorFactory<T> {}
