package dev.tabletestkit.internal.report.model;

/** What a {@link Failure} reports. Tests and callers dispatch on it instead of on message text. */
public enum FailureKind {
    // The result differs from the expectation.
    ROWS_DIFFER,
    CHANGELOG_DIFFERS,
    SIZE_DIFFERS,
    LATE_ROW_COUNT_DIFFERS,
    SCHEMA_DIFFERS,
    COLUMN_CHANGES_DIFFER,
    CHANGELOG_MODE_DIFFERS,
    UPSERT_KEY_DIFFERS,
    MESSAGES_DIFFER,
    ERROR_DIFFERS,

    // The job has a defect.
    JOB_FAILED,
    TIMEOUT,
    DANGLING_RETRACTION,
    NON_DETERMINISTIC_UPDATES,
    NON_DETERMINISTIC_RESULT,
    DEPENDS_ON_ARRIVAL_ORDER,
    DEPENDS_ON_PARALLELISM,
    DEPENDS_ON_RESTART,
    DEPENDS_ON_CRASH,
    DEPENDS_ON_EXECUTION_MODE,
    DEPENDS_ON_UPGRADE,
    RESTORE_REJECTED,
    STATE_NOT_RELEASED,
    TABLE_REJECTED,

    // The check is inconclusive: a pass would prove nothing.
    NO_WRITER,
    NO_INPUT,
    NO_OUTPUT,
    MISSED_INPUT,
    PENDING_OUTPUT,
    INCOMPLETE_SEARCH,
    UNMODELLED_BEHAVIOR,

    // The test is invalid.
    INVALID_INPUT,
    INVALID_EXPECTATION,
    INVALID_CALL,
    MISSING_EXPECTATION_FILE,
    UPDATE_REJECTED,
    UNSUPPORTED
}
