package dev.tabletestkit.internal.planner.script;

import static java.util.stream.Collectors.toSet;

import dev.tabletestkit.internal.util.sql.Token;
import dev.tabletestkit.internal.util.text.Secrets;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.flink.configuration.GlobalConfiguration;

/** Redacts the option values of a script from Flink's error messages. */
final class OptionValueRedactor {
    private final List<Token> scriptTokens;

    OptionValueRedactor(List<Token> scriptTokens) {
        this.scriptTokens = scriptTokens;
    }

    /**
     * Redacts secrets everywhere, and other values where they are quoted. A value that is also an
     * identifier in the script, as topics often are, is kept to explain the error.
     */
    String redact(String message) {
        Set<String> names =
                scriptTokens.stream()
                        .filter(token -> token.kind() != Token.Kind.STRING)
                        .map(Token::getUnquotedText)
                        .collect(toSet());
        String redacted = message;
        for (OptionToken option : getValuesLongestFirst()) {
            String key = option.key().getUnquotedText();
            String value = option.token().getUnquotedText();
            if (names.contains(value) || key.matches("(.*\\.)?(connector|type|format|provider)")) {
                continue;
            }
            String pattern = Secrets.isSecret(key, value) ? "(?<!\\w)%s(?!\\w)" : "(?<=')%s(?=')";
            redacted =
                    redacted.replaceAll(
                            pattern.formatted(Pattern.quote(value)),
                            GlobalConfiguration.HIDDEN_CONTENT);
        }
        return redacted;
    }

    // A value that contains another would no longer match once that part is redacted.
    private List<OptionToken> getValuesLongestFirst() {
        return OptionToken.findAll(scriptTokens).stream()
                .filter(option -> option.isValue() && !option.token().getUnquotedText().isBlank())
                .sorted(Comparator.comparingInt(option -> -option.token().text().length()))
                .toList();
    }
}
