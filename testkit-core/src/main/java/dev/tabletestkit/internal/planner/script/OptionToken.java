package dev.tabletestkit.internal.planner.script;

import dev.tabletestkit.internal.util.sql.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A token inside the parentheses of {@code WITH (...)}, {@code OPTIONS(...)} or {@code SET (...)}.
 *
 * @param key the key of the option that the token belongs to
 */
record OptionToken(Token token, Token key) {

    static List<OptionToken> findAll(List<Token> tokens) {
        List<OptionToken> found = new ArrayList<>();
        Token key = null;
        boolean inOptions = false;
        for (int i = 1; i < tokens.size(); i++) {
            Token previous = tokens.get(i - 1);
            Token token = tokens.get(i);
            if (!inOptions) {
                inOptions =
                        token.is("(") && Stream.of("WITH", "OPTIONS", "SET").anyMatch(previous::is);
            } else if (token.is(")") || token.is(";")) {
                inOptions = false;
            } else {
                if (key == null || previous.is("(") || previous.is(",")) {
                    key = token;
                }
                found.add(new OptionToken(token, key));
            }
        }
        return found;
    }

    boolean isString() {
        return token.kind() == Token.Kind.STRING;
    }

    boolean isValue() {
        return isString() && !token.equals(key);
    }

    boolean containsOffset(int offset) {
        return token.start() <= offset && offset < token.getEnd();
    }
}
