package dev.tabletestkit.internal.runtime.direct.state;

import dev.tabletestkit.internal.report.model.Failure;
import dev.tabletestkit.internal.report.model.FailureKind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Thrown if Flink would reject a savepoint. The message follows the job's name. */
public final class RestoreRejectedException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Creates a rejection. {@code advice} may be empty; an expected error never matches it. */
    public RestoreRejectedException(
            List<String> paragraphs, String advice, @Nullable Throwable cause) {
        String reason =
                "cannot restore the savepoint of its old version\n\n"
                        + String.join("\n\n", paragraphs);
        super((reason + "\n\n" + advice).stripTrailing(), cause);
        var failure = Failure.of(FailureKind.RESTORE_REJECTED, "{reason}", reason);
        failure.advice("{advice}", advice).build().attachTo(this);
    }
}
