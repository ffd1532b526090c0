package dev.tabletestkit.internal.runtime.scenario;

import dev.tabletestkit.JobFailedException;
import dev.tabletestkit.internal.data.changelog.DanglingRetractionException;
import dev.tabletestkit.internal.report.model.Failure;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.commons.lang3.exception.ExceptionUtils;

/**
 * How planning or running a scenario ended. Only a job's failure, or an exception that carries a
 * {@link Failure}, is classified. Any other exception is a bug of the kit, and propagates.
 *
 * <p>The cause of an outcome's {@code failure} is the exception that the run threw.
 *
 * @param <T> the result of a completed run
 */
public sealed interface RunOutcome<T> {
    record Completed<T>(T result) implements RunOutcome<T> {}

    /** The job threw an exception, timed out, or emitted an inconsistent changelog. */
    record JobFailed<T>(RuntimeException cause) implements RunOutcome<T> {}

    /** The timeline is invalid, or a guard rejects it because a check on it would prove nothing. */
    record InvalidInput<T>(Failure failure) implements RunOutcome<T> {}

    /** The engine or the runtime mode cannot run the job or one of the timeline's steps. */
    record Unsupported<T>(Failure failure) implements RunOutcome<T> {}

    static <T> RunOutcome<T> of(Supplier<T> run) {
        try {
            return new Completed<>(run.get());
        } catch (JobFailedException | DanglingRetractionException e) {
            return new JobFailed<>(e);
        } catch (RuntimeException | AssertionError e) {
            if (Failure.find(e).isEmpty()) {
                throw e;
            }
            Failure failure = Failure.find(e).orElseThrow().toBuilder().cause(e).build();
            return switch (failure.kind()) {
                case UNSUPPORTED, TABLE_REJECTED -> new Unsupported<>(failure);
                case INVALID_INPUT, NO_INPUT, NO_OUTPUT, MISSED_INPUT, PENDING_OUTPUT ->
                        new InvalidInput<>(failure);
                default -> throw e;
            };
        }
    }

    default Optional<T> findResult() {
        return this instanceof Completed<T>(T result) ? Optional.of(result) : Optional.empty();
    }

    /** Returns the result, or rethrows the run's exception. */
    default T getOrThrow() {
        return switch (this) {
            case Completed<T>(T result) -> result;
            case JobFailed<T>(RuntimeException cause) -> throw cause;
            case InvalidInput<T>(Failure failure) -> ExceptionUtils.rethrow(failure.cause());
            case Unsupported<T>(Failure failure) -> ExceptionUtils.rethrow(failure.cause());
        };
    }
}
