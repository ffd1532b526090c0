package dev.tabletestkit.internal.planner.script;

import dev.tabletestkit.internal.planner.script.ScriptStatement.Sql;
import dev.tabletestkit.internal.planner.script.ScriptStatement.UnresolvedOption;
import dev.tabletestkit.internal.util.sql.Lexer;
import dev.tabletestkit.internal.util.sql.SourceMappedText;
import dev.tabletestkit.internal.util.sql.Token;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.flink.table.api.SqlParserException;

/** Parses a SQL client script into statements for a table environment. */
public final class SqlScriptParser {
    private final InterpolatedScript script;
    private final ErrorLocator locator;

    /** The remaining semicolon-separated token sequences. None is empty. */
    private final Deque<List<Token>> segments = new ArrayDeque<>();

    private SqlScriptParser(InterpolatedScript script) {
        this.script = script;
        List<Token> tokens = Lexer.tokenize(script.text());
        this.locator = new ErrorLocator(new OptionValueRedactor(tokens));
        int start = 0;
        for (int end = 0; end <= tokens.size(); end++) {
            if (end == tokens.size() || tokens.get(end).is(";")) {
                if (end > start) {
                    segments.add(tokens.subList(start, end));
                }
                start = end + 1;
            }
        }
    }

    /**
     * Parses a whole script, so that structural errors are found before any statement runs.
     *
     * @param origin the script's name in error messages, usually its file name
     */
    public static List<ScriptStatement> parse(
            String origin, String text, Map<String, String> variables) {
        return new SqlScriptParser(
                        InterpolatedScript.of(SourceMappedText.ofFile(origin, text), variables))
                .parseStatements();
    }

    /** Returns the options of a script and the settings of its SET statements. */
    static Stream<Map.Entry<String, String>> findOptions(
            String origin, String text, Map<String, String> variables) {
        List<Token> tokens;
        try {
            var script = InterpolatedScript.of(SourceMappedText.ofFile(origin, text), variables);
            tokens = Lexer.tokenize(script.text());
        } catch (SqlParserException malformed) {
            // No statement of such a script reaches Flink.
            return Stream.empty();
        }
        return IntStream.range(2, tokens.size())
                .filter(i ->
                        tokens.get(i - 1).is("=") && tokens.get(i - 2).kind() == Token.Kind.STRING)
                .mapToObj(i ->
                        Map.entry(
                                tokens.get(i - 2).getUnquotedText(),
                                tokens.get(i).getUnquotedText()));
    }

    private List<ScriptStatement> parseStatements() {
        List<ScriptStatement> statements = new ArrayList<>();
        while (!segments.isEmpty()) {
            List<Token> segment = segments.remove();
            if (consistsOf(segment, "QUIT") || consistsOf(segment, "EXIT")) {
                break;
            }
            // These commands only affect the SQL client's terminal output.
            if (consistsOf(segment, "SET")
                    || consistsOf(segment, "HELP")
                    || consistsOf(segment, "CLEAR")
                    || consistsOf(segment, "SHOW", "JOBS")) {
                continue;
            }
            if (segment.getFirst().is("SET")) {
                collectUnresolvedOptions(segment);
                statements.add(SetCommandParser.parseSet(segment, script.text()));
            } else if (segment.getFirst().is("RESET")) {
                collectUnresolvedOptions(segment);
                statements.add(SetCommandParser.parseReset(segment, script.text()));
            } else if (consistsOf(segment, "BEGIN", "STATEMENT", "SET")) {
                List<List<Token>> body = consumeThroughEnd(segment);
                if (body.size() > 1) {
                    statements.add(buildSql("EXECUTE STATEMENT SET BEGIN\n", segment, body));
                }
            } else {
                List<List<Token>> parts = new ArrayList<>(List.of(segment));
                if (opensStatementSet(segment)) {
                    parts.addAll(consumeThroughEnd(segment));
                }
                statements.add(buildSql("", segment, parts));
            }
        }
        return List.copyOf(statements);
    }

    private List<List<Token>> consumeThroughEnd(List<Token> opening) {
        List<List<Token>> consumed = new ArrayList<>();
        while (!segments.isEmpty()) {
            List<Token> segment = segments.remove();
            consumed.add(segment);
            if (consistsOf(segment, "END")) {
                return consumed;
            }
        }
        throw new SqlParserException(
                script.text().getLocation(opening.getFirst().start())
                        + ": this statement set is not terminated. It requires a semicolon after each"
                        + " INSERT, then END;");
    }

    private Sql buildSql(String prefix, List<Token> opening, List<List<Token>> parts) {
        SourceMappedText.Builder text =
                script.text().newBuilder().insert(prefix, opening.getFirst().start());
        List<UnresolvedOption> unresolved = new ArrayList<>();
        for (int i = 0; i < parts.size(); i++) {
            List<Token> part = parts.get(i);
            unresolved.addAll(collectUnresolvedOptions(part));
            text.copy(part.getFirst().start(), getEndOffset(part));
            if (i < parts.size() - 1) {
                text.insert(";\n", getEndOffset(part));
            }
        }
        return new Sql(text.build(), unresolved, locator);
    }

    /** Throws for an unresolved variable, unless it is inside an option's string literal. */
    private List<UnresolvedOption> collectUnresolvedOptions(List<Token> segment) {
        List<OptionToken> options = OptionToken.findAll(segment);
        List<UnresolvedOption> found = new ArrayList<>();
        var variables =
                script.unresolved().subMap(segment.getFirst().start(), getEndOffset(segment));
        variables.forEach((offset, variable) -> {
            String location = script.text().getLocation(offset);
            OptionToken option =
                    options.stream()
                            .filter(token -> token.isString() && token.containsOffset(offset))
                            .findFirst()
                            .orElse(null);
            if (option == null) {
                throw UnresolvedOption.createNoValueError(variable, location);
            }
            found.add(new UnresolvedOption(option.key().getUnquotedText(), variable, location));
        });
        return found;
    }

    /** Matches STATEMENT SET BEGIN after EXECUTE, EXPLAIN or COMPILE PLAN. */
    private static boolean opensStatementSet(List<Token> segment) {
        return IntStream.rangeClosed(3, segment.size())
                .anyMatch(end ->
                        consistsOf(segment.subList(end - 3, end), "STATEMENT", "SET", "BEGIN"));
    }

    private static boolean consistsOf(List<Token> segment, String... keywords) {
        return segment.size() == keywords.length
                && IntStream.range(0, keywords.length)
                        .allMatch(i -> segment.get(i).is(keywords[i]));
    }

    private static int getEndOffset(List<Token> segment) {
        return segment.getLast().getEnd();
    }
}
