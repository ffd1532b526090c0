package dev.tabletestkit.engine;

import dev.tabletestkit.Engine;
import dev.tabletestkit.TableKit;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;

/** Closes the kits that a test has opened. */
abstract class KitTestBase {

    static final String EVENTS = "k STRING, v INT, ts TIMESTAMP(3), WATERMARK FOR ts AS ts";
    static final String PER_MINUTE =
            "SELECT window_start, SUM(v) AS total FROM TABLE(TUMBLE(TABLE %s, DESCRIPTOR(ts),"
                    + " INTERVAL '1' MINUTE)) GROUP BY window_start, window_end";

    private final List<TableKit> kits = new ArrayList<>();

    final TableKit openKit(TableKit.Builder builder) {
        TableKit kit = builder.build();
        kits.add(kit);
        return kit;
    }

    final TableKit openDirectKit() {
        return openKit(directBuilder());
    }

    static TableKit.Builder directBuilder() {
        return TableKit.builder().engine(Engine.DIRECT);
    }

    /** Returns a timestamp with the given time on the fixed test date. */
    static String at(String time) {
        return "2026-03-01 " + time;
    }

    @AfterEach
    final void closeKits() {
        kits.forEach(TableKit::close);
    }
}
