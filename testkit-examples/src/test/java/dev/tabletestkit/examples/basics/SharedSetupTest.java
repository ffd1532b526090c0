package dev.tabletestkit.examples.basics;

import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletestkit.TableKit;
import dev.tabletestkit.junit5.Fixture;
import dev.tabletestkit.junit5.FlinkTableTest;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.function.Consumer;
import org.apache.flink.table.functions.ScalarFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SharedSetupTest {

    @Retention(RetentionPolicy.RUNTIME)
    @FlinkTableTest(setup = Functions.class, config = "table.local-time-zone=Europe/Berlin")
    @Fixture(name = "users", schema = "email STRING")
    @interface ShopTest {}

    static class Functions implements Consumer<TableKit> {
        @Override
        public void accept(TableKit kit) {
            kit.env().createTemporarySystemFunction("domain_of", DomainOf.class);
        }
    }

    public static class DomainOf extends ScalarFunction {
        public String eval(String email) {
            return email.substring(email.indexOf('@') + 1);
        }
    }

    @ShopTest
    @ParameterizedTest
    @CsvSource({"ann@shop.example, shop.example", "bob@mail.example, mail.example"})
    void oneAnnotationBringsFunctionsSettingsAndTables(String email, String domain, TableKit kit) {
        kit.table("users").add(insert(email));

        assertThat(kit.observe("SELECT domain_of(email) FROM users"))
                .containsExactly(insert(domain));
    }

    @Test
    void theKitAlsoWorksWithoutAnnotations() {
        try (TableKit kit = TableKit.create()) {
            kit.createTable("words", "word STRING").add(insert("flink"));

            assertThat(kit.observe("SELECT REVERSE(word) FROM words"))
                    .containsExactly(insert("knilf"));
        }
    }
}
