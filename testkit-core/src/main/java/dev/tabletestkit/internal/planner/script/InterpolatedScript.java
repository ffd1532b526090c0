package dev.tabletestkit.internal.planner.script;

import dev.tabletestkit.internal.util.sql.Lexer;
import dev.tabletestkit.internal.util.sql.SourceMappedText;
import dev.tabletestkit.internal.util.sql.Token;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Matcher;

/**
 * A script with its variables substituted.
 *
 * @param unresolved the names of the variables without a value, keyed by text offset
 */
record InterpolatedScript(SourceMappedText text, NavigableMap<Integer, String> unresolved) {

    /** A value is escaped inside quotes and is SQL elsewhere. Substitution is not recursive. */
    static InterpolatedScript of(SourceMappedText file, Map<String, String> variables) {
        SourceMappedText.Builder output = file.newBuilder();
        NavigableMap<Integer, String> unresolved = new TreeMap<>();
        int copiedUpTo = 0;
        for (Token token : Lexer.tokenize(file)) {
            Matcher variable = Lexer.VARIABLE.matcher(token.text());
            while (variable.find()) {
                int start = token.start() + variable.start();
                output.copy(copiedUpTo, start);
                String value = variables.get(variable.group(1));
                if (value == null) {
                    unresolved.put(output.length(), variable.group(1));
                    copiedUpTo = start;
                } else {
                    output.insert(token.escape(value), start);
                    copiedUpTo = token.start() + variable.end();
                }
            }
        }
        return new InterpolatedScript(
                output.copy(copiedUpTo, file.toString().length()).build(), unresolved);
    }
}
