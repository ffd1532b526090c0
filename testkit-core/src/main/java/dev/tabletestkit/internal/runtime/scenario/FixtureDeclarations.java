package dev.tabletestkit.internal.runtime.scenario;

import dev.tabletestkit.internal.connector.storage.TableReadSpec;
import dev.tabletestkit.internal.data.event.TableId;
import java.util.List;

/** What a test has declared about its tables, apart from their events. */
public interface FixtureDeclarations {
    /** Returns whether the test filled the table or another on its topic, or declared it empty. */
    boolean isFixture(TableReadSpec table);

    /** Returns the columns declared with {@code partitionedBy}, or an empty list. */
    List<String> getPartitionColumns(TableId table);
}
