package dev.tabletestkit.internal.data.changelog;

import java.util.List;
import java.util.Optional;

/** Diagnostics on why a run did or did not emit a change. Texts are built lazily. */
public interface ChangeTrace {

    /** The trace of a run that could not be instrumented. */
    ChangeTrace UNKNOWN =
            new ChangeTrace() {
                @Override
                public Optional<String> findCause(int index) {
                    return Optional.empty();
                }

                @Override
                public Optional<List<String>> findLateRows() {
                    return Optional.empty();
                }

                @Override
                public List<String> getHints() {
                    return List.of();
                }
            };

    /**
     * Describes the event that caused a change, such as {@code input 3: orders +I [screen, 100.0,
     * ann]}.
     *
     * @param index the change's index in the whole history
     * @return empty if the engine does not track causes
     */
    Optional<String> findCause(int index);

    /**
     * Describes each row that was dropped as late, with the watermark at that time.
     *
     * @return empty if the engine does not track late rows; an empty list if none was late
     */
    Optional<List<String>> findLateRows();

    /**
     * Returns reasons for missing output other than late rows: an input that holds back the
     * watermark, rows buffered in a mini-batch, or a stand-in with no rows. Each element is a value
     * for a failure template: a string, or a {@code Fact}, which this layer cannot reference.
     */
    List<?> getHints();
}
