package dev.tabletestkit;

/** Where a kit runs its jobs. */
public enum Engine {

    /** Uses the direct engine where possible, and the shared MiniCluster otherwise. */
    AUTO,

    /** Runs Flink's operators without a cluster. Rejects a job that needs one, with the reason. */
    DIRECT,

    /** Runs every job on one MiniCluster per JVM. A job sees the timeline as of its submission. */
    MINI_CLUSTER
}
