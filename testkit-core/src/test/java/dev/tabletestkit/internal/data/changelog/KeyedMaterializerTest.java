package dev.tabletestkit.internal.data.changelog;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyedMaterializerTest {
    private static final int KEY_COUNT = 4;

    private record KeyedRow(int key, int sequenceNumber) {}

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void matchesListModelOnRandomChangelogs(boolean upsert) {
        for (int seed = 0; seed < 50; seed++) {
            Random random = new Random(seed);
            KeyedMaterializer<Integer, KeyedRow> actual = new KeyedMaterializer<>(upsert);
            List<KeyedRow> model = new ArrayList<>();
            for (int step = 0; step < 100; step++) {
                String description = "seed " + seed + ", step " + step;
                KeyedRow row = new KeyedRow(random.nextInt(KEY_COUNT), step);
                boolean isAddition = random.nextBoolean();
                List<KeyedRow> matches = selectRows(model, row.key());
                KeyedRow expectedRemoved =
                        matches.isEmpty() || (isAddition && !upsert) ? null : matches.getLast();
                model.remove(expectedRemoved);
                if (isAddition) {
                    model.add(row);
                }

                KeyedRow removed =
                        isAddition ? actual.addRow(row.key(), row) : actual.retractRow(row.key());

                assertThat(removed).as(description).isEqualTo(expectedRemoved);
                for (int key = 0; key < KEY_COUNT; key++) {
                    List<KeyedRow> rows = new ArrayList<>(actual.getOlderRows(key));
                    KeyedRow latest = actual.getLatestRow(key);
                    if (latest != null) {
                        rows.add(latest);
                    }
                    assertThat(rows).as(description).isEqualTo(selectRows(model, key));
                }
            }
        }
    }

    private static List<KeyedRow> selectRows(List<KeyedRow> model, int key) {
        return model.stream().filter(row -> row.key() == key).toList();
    }
}
