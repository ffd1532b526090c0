package dev.tabletestkit.internal.planner.standin;

import dev.tabletestkit.internal.report.model.Failure;
import dev.tabletestkit.internal.report.model.FailureKind;
import dev.tabletestkit.internal.util.KitBugs;
import dev.tabletestkit.internal.util.sql.ReproducedError;
import dev.tabletestkit.internal.util.text.Secrets;
import dev.tabletestkit.internal.util.text.Spelling;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.flink.table.api.ValidationException;

/**
 * Thrown for a table that its real connector would reject. The kit adds no option values to the
 * message.
 */
public final class TableRejectedException extends ValidationException implements ReproducedError {
    private static final long serialVersionUID = 1L;

    private final String originalMessage;

    private TableRejectedException(String message, String originalMessage) {
        super(message);
        this.originalMessage = originalMessage;
    }

    @Override
    public String getOriginalMessage() {
        return originalMessage;
    }

    /**
     * Runs an action that may use the connector's rules or formats, and adds the table name to its
     * failure.
     */
    static <T> T callWrapped(ResolvedConnectorTable connectorTable, Supplier<T> action) {
        try {
            return action.get();
        } catch (TableRejectedException e) {
            throw e;
        } catch (RuntimeException e) {
            throw of(connectorTable, e);
        }
    }

    static void runWrapped(ResolvedConnectorTable connectorTable, Runnable check) {
        boolean _ =
                callWrapped(
                        connectorTable,
                        () -> {
                            check.run();
                            return true;
                        });
    }

    /** Converts {@code failure} to a rejection, or rethrows it if it is a bug of the kit. */
    static TableRejectedException of(
            ResolvedConnectorTable connectorTable, RuntimeException failure) {
        // Connectors and formats reject a table with any exception type, so the origin decides.
        if (KitBugs.isKitBug(failure)
                || (failure instanceof IllegalStateException && KitBugs.isThrownByKit(failure))) {
            throw failure;
        }
        String reason =
                ExceptionUtils.getThrowableList(failure).stream()
                        .map(cause ->
                                Objects.requireNonNullElse(cause.getMessage(), cause.toString()))
                        .distinct()
                        .collect(Collectors.joining(" "));
        String originalMessage = reason.split("\n\nSupported options:", -1)[0];
        // Omit the long list of supported options, which would obscure the invalid one.
        int listStart = reason.indexOf("\n\nSupported options:");
        if (listStart >= 0) {
            List<String> supportedKeys =
                    reason.substring(listStart)
                            .lines()
                            .skip(3)
                            .filter(line -> !line.isBlank())
                            .toList();
            reason = reason.substring(0, listStart).replace("\n\n", "\n");
            for (String key :
                    reason.lines()
                            .filter(connectorTable.catalogTable.getOptions()::containsKey)
                            .toList()) {
                reason +=
                        Spelling.findClosest(key, supportedKeys, 2)
                                .map(suggestion -> "\nDid you mean '" + suggestion + "'?")
                                .orElse("");
            }
        }
        StandIn table = connectorTable.standIn;
        String location =
                table.getDeclaredAt().isEmpty()
                        ? ""
                        : "\nThe table is declared at " + table.getDeclaredAt() + ".";
        String redacted = Secrets.redact(reason, connectorTable.catalogTable.getOptions());
        return Failure.of(
                        FailureKind.TABLE_REJECTED,
                        "Table `{table}`: {reason}{location}",
                        table.getId(),
                        redacted,
                        location)
                .toException(message -> new TableRejectedException(message, originalMessage));
    }
}
