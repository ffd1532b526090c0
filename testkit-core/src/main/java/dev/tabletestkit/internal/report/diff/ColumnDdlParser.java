package dev.tabletestkit.internal.report.diff;

import dev.tabletestkit.internal.report.diff.ComparedSchema.Clause;
import dev.tabletestkit.internal.report.diff.ComparedSchema.TimeAttribute;
import dev.tabletestkit.internal.report.model.Failure;
import dev.tabletestkit.internal.report.model.FailureKind;
import dev.tabletestkit.internal.util.sql.Lexer;
import dev.tabletestkit.internal.util.sql.SourceMappedText;
import dev.tabletestkit.internal.util.sql.Token;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import org.apache.flink.table.api.SqlParserException;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.types.logical.CharType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.UnresolvedUserDefinedType;
import org.apache.flink.table.types.logical.utils.LogicalTypeParser;
import org.apache.flink.table.utils.EncodingUtils;
import org.jspecify.annotations.Nullable;

/**
 * Parses the column list of a {@code CREATE TABLE} without starting a planner. Types are parsed by
 * Flink's {@link LogicalTypeParser}, which supports neither column clauses nor comments.
 */
public final class ColumnDdlParser {

    private static final Set<String> TYPE_TERMINATORS =
            Set.of("COMMENT", "METADATA", "PRIMARY", "CONSTRAINT", "*");

    private final String ddl;
    private final List<String> tokens = new ArrayList<>();
    private int position;

    private final Map<String, LogicalType> columns = new LinkedHashMap<>();
    private final List<String> key = new ArrayList<>();
    private final Map<String, TimeAttribute> timeAttributes = new LinkedHashMap<>();

    private final Map<Clause, String> clauses = new LinkedHashMap<>();

    private ColumnDdlParser(String ddl) {
        this.ddl = ddl;
        try {
            Lexer.tokenize(SourceMappedText.ofFile("columns", ddl))
                    .forEach(token -> tokens.add(token.text()));
        } catch (SqlParserException e) {
            throw createError(String.valueOf(e.getMessage()), e);
        }
    }

    /** Returns whether two SQL texts differ only in whitespace, backticks and word case. */
    static boolean isEquivalentSql(String left, String right) {
        return normalizeTokens(left).equals(normalizeTokens(right));
    }

    private static List<String> normalizeTokens(String sql) {
        return Lexer.tokenize(SourceMappedText.ofFile("columns", sql)).stream()
                .map(token ->
                        token.kind() == Token.Kind.STRING
                                ? token.text()
                                : token.getUnquotedText()
                                        .toUpperCase(Locale.ROOT)
                                        .replaceFirst("^(SECOND|MINUTE|HOUR|DAY)S$", "$1"))
                .toList();
    }

    /**
     * Parses columns with their clauses, a primary key and a watermark.
     *
     * @throws IllegalArgumentException if {@code ddl} is not a valid column list
     */
    public static ComparedSchema parse(String ddl) {
        return new ColumnDdlParser(ddl).parseSchema();
    }

    private ComparedSchema parseSchema() {
        if (!tokens.isEmpty()) {
            do {
                parseElement();
            } while (accept(","));
        }
        if (position < tokens.size()) {
            throw createError("expected a comma before " + tokens.get(position));
        }
        for (String name : key) {
            columns.put(name, getDeclaredType(name).copy(false));
        }
        timeAttributes.keySet().forEach(this::getDeclaredType);
        return new ComparedSchema(columns, key, timeAttributes, clauses);
    }

    private LogicalType getDeclaredType(String name) {
        LogicalType type = columns.get(name);
        if (type == null) {
            throw createError("`" + name + "` is not among the columns");
        }
        return type;
    }

    private void parseElement() {
        if (acceptPrimaryKey()) {
            expect("(");
            do {
                key.add(parseName());
            } while (accept(","));
            expect(")");
            accept("NOT", "ENFORCED");
        } else if (accept("WATERMARK", "FOR")) {
            String rowtime = parseName();
            timeAttributes.put(rowtime, TimeAttribute.ROWTIME);
            expect("AS");
            clauses.put(new Clause(rowtime, "WATERMARK"), parseExpression());
        } else {
            parseColumn();
        }
    }

    private void parseColumn() {
        String name = parseName();
        if (accept("AS")) {
            throw createError(
                    "specify the type of the computed column `" + name + "`, not its expression");
        }
        if (columns.put(name, parseType(name)) != null) {
            throw createError("column `" + name + "` occurs twice");
        }
        for (TimeAttribute attribute : TimeAttribute.values()) {
            if (accept("*", attribute.name(), "*")) {
                timeAttributes.put(name, attribute);
            }
        }
        if (accept("METADATA")) {
            String metadataKey = accept("FROM") ? parseString() : name;
            String text = ComparedSchema.formatMetadata(metadataKey, accept("VIRTUAL"));
            clauses.put(new Clause(name, "METADATA"), text);
        }
        if (acceptPrimaryKey()) {
            key.add(name);
            accept("NOT", "ENFORCED");
        }
        if (accept("COMMENT")) {
            clauses.put(new Clause(name, "COMMENT"), ComparedSchema.formatComment(parseString()));
        }
    }

    private boolean acceptPrimaryKey() {
        if (accept("CONSTRAINT")) {
            clauses.put(ComparedSchema.KEY_NAME, EncodingUtils.escapeIdentifier(parseName()));
        }
        return accept("PRIMARY", "KEY");
    }

    private LogicalType parseType(String column) {
        String text = readTypeText();
        if (text.isEmpty()) {
            throw createError("column `" + column + "` has no type");
        }
        // Flink gives the literal '' this type, but its parser rejects the length.
        if (text.matches("(?i)CHAR \\( 0 \\)( NOT NULL)?")) {
            return CharType.ofEmptyLiteral().copy(text.endsWith(")"));
        }
        try {
            LogicalType type =
                    LogicalTypeParser.parse(text, Thread.currentThread().getContextClassLoader());
            rejectUnknownTypes(type, column);
            return type;
        } catch (ValidationException e) {
            throw createError("column `" + column + "` has no valid type. " + e.getMessage(), e);
        }
    }

    private String readTypeText() {
        StringJoiner text = new StringJoiner(" ");
        Deque<Boolean> rowBrackets = new ArrayDeque<>();
        String previous = "";
        while (position < tokens.size()) {
            String word = peekToken();
            if (rowBrackets.isEmpty() && (word.equals(",") || TYPE_TERMINATORS.contains(word))) {
                break;
            }
            boolean startsField =
                    Boolean.TRUE.equals(rowBrackets.peek())
                            && (previous.equals(",") || isOpeningBracket(previous));
            if (isOpeningBracket(word)) {
                rowBrackets.push(previous.equals("ROW"));
                text.add(nextToken());
            } else if (word.equals(">") || word.equals(")")) {
                rowBrackets.poll();
                text.add(nextToken());
            } else if (startsField) {
                // The type parser reserves words that SQL allows as names, such as ZONE.
                text.add(EncodingUtils.escapeIdentifier(parseName()));
            } else {
                String name = readTypeKeyword();
                text.add(name);
                // Without a length, these are unbounded in DDL but length 1 for the parser.
                if (name.matches("(?i)VARCHAR|VARBINARY") && !peekToken().equals("(")) {
                    text.add("(" + Integer.MAX_VALUE + ")");
                }
            }
            previous = word;
        }
        return text.toString();
    }

    /** Consumes the next keyword and returns the synonym that the type parser supports. */
    private String readTypeKeyword() {
        if (accept("CHARACTER", "VARYING") || accept("CHAR", "VARYING")) {
            return "VARCHAR";
        }
        if (accept("BINARY", "VARYING")) {
            return "VARBINARY";
        }
        return accept("CHARACTER") ? "CHAR" : nextToken();
    }

    private static boolean isOpeningBracket(String token) {
        return token.equals("<") || token.equals("(");
    }

    private void rejectUnknownTypes(LogicalType type, String column) {
        if (type instanceof UnresolvedUserDefinedType unknown) {
            String name = unknown.getUnresolvedIdentifier().getObjectName();
            throw createError("column `" + column + "` has the unknown type " + name);
        }
        type.getChildren().forEach(child -> rejectUnknownTypes(child, column));
    }

    private String parseString() {
        String token = nextToken();
        if (!token.startsWith("'")) {
            throw createError("expected a string literal, but found " + token);
        }
        return token.substring(1, token.length() - 1).replace("''", "'");
    }

    private String parseExpression() {
        StringJoiner expression = new StringJoiner(" ");
        int depth = 0;
        while (position < tokens.size() && (depth > 0 || !peekToken().equals(","))) {
            String token = nextToken();
            depth += token.equals("(") ? 1 : token.equals(")") ? -1 : 0;
            expression.add(token);
        }
        return expression.toString();
    }

    private String parseName() {
        String token = nextToken();
        if (token.length() > 1 && token.startsWith("`")) {
            return token.substring(1, token.length() - 1).replace("``", "`");
        }
        if (!Character.isJavaIdentifierStart(token.codePointAt(0))) {
            throw createError("expected a name, but found " + token);
        }
        return token;
    }

    private void expect(String word) {
        if (!accept(word)) {
            throw createError("expected " + word + ", but found " + nextToken());
        }
    }

    private boolean accept(String... words) {
        for (int i = 0; i < words.length; i++) {
            if (position + i >= tokens.size()
                    || !tokens.get(position + i).equalsIgnoreCase(words[i])) {
                return false;
            }
        }
        position += words.length;
        return true;
    }

    private String peekToken() {
        return position < tokens.size() ? tokens.get(position).toUpperCase(Locale.ROOT) : "";
    }

    private String nextToken() {
        if (position == tokens.size()) {
            throw createError("unexpected end of the column list");
        }
        return tokens.get(position++);
    }

    private IllegalArgumentException createError(String problem) {
        return createError(problem, null);
    }

    private IllegalArgumentException createError(String problem, @Nullable Throwable cause) {
        String template = "Cannot read the expected columns: {problem}\nThey were given as: {ddl}";
        var failure = Failure.of(FailureKind.INVALID_EXPECTATION, template, problem, ddl);
        return failure.cause(cause).toException(IllegalArgumentException::new);
    }
}
