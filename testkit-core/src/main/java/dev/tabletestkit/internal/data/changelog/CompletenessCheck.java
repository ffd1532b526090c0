package dev.tabletestkit.internal.data.changelog;

import java.util.Optional;

/** Verifies that a result is complete before an assertion relies on a missing row. */
public interface CompletenessCheck {
    /** The check for a result that is known to be complete. */
    CompletenessCheck COMPLETE =
            new CompletenessCheck() {
                @Override
                public void requireAllInputs() {}

                @Override
                public Optional<RecordedChangelog> findFlushedChangelog() {
                    return Optional.empty();
                }
            };

    /** Fails if rows may be missing only because an input table has no fixture. */
    void requireAllInputs();

    /** Returns the result with windows and mini-batches flushed, if they may buffer rows. */
    Optional<RecordedChangelog> findFlushedChangelog();
}
