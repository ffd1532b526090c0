package dev.tabletestkit.internal.planner.script;

import dev.tabletestkit.internal.flink.access.ConnectorAccess;
import dev.tabletestkit.internal.util.sql.Token;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.delegation.Parser;
import org.apache.flink.table.operations.Operation;

/** Rewrites the errors of Flink's SQL parser as user-facing messages. */
public final class SqlErrors {
    private static final int MAX_ALTERNATIVES = 10;
    private static final Pattern STATEMENT_KEYWORD =
            Pattern.compile("(?i)CREATE|INSERT|DROP|ALTER|USE|SET|BEGIN|EXECUTE");

    private SqlErrors() {}

    /**
     * Parses one statement. For some DDL errors, Flink throws an undeclared checked exception with
     * no position in its message.
     */
    public static Operation parseStatement(Parser parser, String statement) {
        try {
            return parser.parse(statement).getFirst();
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception undeclared) {
            throw new ValidationException(
                    formatPosition(undeclared)
                            + explainMessage(String.valueOf(undeclared.getMessage())),
                    undeclared);
        }
    }

    /** Replaces Flink's message about an enforced primary key, and returns any other unchanged. */
    public static String explainMessage(String message) {
        return message.contains("support ENFORCED mode")
                ? "A PRIMARY KEY must be followed by NOT ENFORCED, because Flink does not enforce keys."
                : message;
    }

    /** Uses reflection, since the exception's class may be in the planner's class loader. */
    private static String formatPosition(Exception error) {
        if (!error.getClass().getName().equals(ConnectorAccess.VALIDATE_EXCEPTION)) {
            return "";
        }
        Object position = ConnectorAccess.GET_ERROR_POSITION.invoke(error);
        return "At line %s, column %s: "
                .formatted(
                        ConnectorAccess.GET_LINE_NUMBER.invoke(position),
                        ConnectorAccess.GET_COLUMN_NUMBER.invoke(position));
    }

    /** Describes a common syntax mistake, if there is one at {@code offset}. */
    public static Optional<String> findCommonMistake(List<Token> tokens, int offset) {
        int index = (int) tokens.stream().takeWhile(token -> token.getEnd() <= offset).count();
        if (index == 0 || index == tokens.size()) {
            return Optional.empty();
        }
        Token current = tokens.get(index);
        Token previous = tokens.get(index - 1);
        if (previous.is(",") && (current.is(")") || current.is("FROM") || current.is(","))) {
            return Optional.of("Unexpected comma before \"" + current.text() + "\".");
        }
        if (current.is("\"")) {
            return Optional.of(
                    "Flink SQL does not support double quotes. Use single quotes for a string literal and backticks for an identifier.");
        }
        if (current.is("=")
                && index > 1
                && previous.kind() == Token.Kind.STRING
                && tokens.get(index - 2).kind() == Token.Kind.STRING) {
            return Optional.of("A comma is missing before this option.");
        }
        boolean startsStatement =
                STATEMENT_KEYWORD.matcher(current.text()).matches()
                        && !previous.is(",")
                        && !previous.is("(")
                        && !previous.is("AS")
                        && index + 1 < tokens.size()
                        && tokens.get(index + 1).kind() != Token.Kind.SYMBOL
                        && !tokens.get(index + 1).is("FROM");
        return startsStatement
                ? Optional.of(
                        "Encountered \"" + current.text() + "\". Is a semicolon missing before it?")
                : Optional.empty();
    }

    /** Shortens the parser's list of expected tokens, which can have hundreds of lines. */
    public static String shortenMessage(String reason) {
        List<String> lines = reason.lines().toList();
        if (lines.size() < 3 || !lines.get(1).startsWith("Was expecting")) {
            return reason;
        }
        List<String> tokens =
                lines.stream().skip(2).map(line -> line.strip().replace(" ...", "")).toList();
        if (tokens.contains("<IDENTIFIER>")
                && lines.getFirst().matches("Encountered \"\\w+\"\\.")) {
            return lines.getFirst()
                    + " If this is an identifier, it may be a reserved keyword that requires backticks.";
        }
        List<String> alternatives =
                tokens.stream()
                        .map(SqlErrors::describeToken)
                        .filter(description -> !description.isEmpty())
                        .distinct()
                        .toList();
        return alternatives.isEmpty() || alternatives.size() > MAX_ALTERNATIVES
                ? lines.getFirst()
                : lines.getFirst() + "\n" + lines.get(1) + " " + String.join(", ", alternatives);
    }

    private static String describeToken(String token) {
        return switch (token) {
            case String _ when !token.startsWith("<") -> token;
            case String _ when token.contains("STRING") -> "a string literal in single quotes";
            case String _ when token.contains("IDENTIFIER") -> "an identifier";
            default -> token.contains("LITERAL") ? "a numeric literal" : "";
        };
    }
}
