package dev.tabletestkit.internal.report.model;

/** A feature that a failure can name, with its spelling in Java and in a test file. */
public enum ApiName {
    ADVANCE_WATERMARK("advanceWatermark(...)", "the step 'watermark'"),
    ADVANCE_CLOCK("advanceClock(...)", "the step 'clock'"),
    MARK_IDLE("markIdle()", "the step 'idle'"),
    END_INPUT("endInput()", "the step 'end-input'"),
    DRAIN("drain()", "'expect-changes'"),
    FIXTURE("@Fixture", "'given' (with a schema under 'tables')"),
    PARTITIONED_BY("partitionedBy(...)", "'partitioned-by' under 'tables'"),
    READS("reads(...)", "'reads' under 'tables'"),
    ACCEPTS("accepts(...)", "'accepts' under 'tables'"),
    ON_COLUMNS("onColumns(...)", "'on-columns'"),
    IGNORING_COLUMNS("ignoringColumns(...)", "'ignoring-columns'"),
    REPLAY_BUDGET("withReplayBudget(...)", "'replay-budget'"),
    TIMEOUT("@FlinkTableTest(timeout = \"2 min\") or TableKit.builder().timeout(...)", "'timeout'");

    final String javaName;
    final String testFileName;

    ApiName(String javaName, String testFileName) {
        this.javaName = javaName;
        this.testFileName = testFileName;
    }
}
