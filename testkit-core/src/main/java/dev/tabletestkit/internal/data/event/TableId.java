package dev.tabletestkit.internal.data.event;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * Identifies a stand-in by value, so that a plan can be reused by any kit.
 *
 * @param path the qualified name under which the table was created
 * @param label the name used in messages
 * @param temporary a temporary table shadows a permanent one of the same name, with separate rows
 * @param generation the number of previously dropped tables with this name
 */
public record TableId(String path, String label, boolean temporary, int generation)
        implements Serializable {

    /** The sink table of an observed or asserted query. */
    public static final TableId QUERY_RESULT = new TableId("", "the query", true, 0);

    /** Checks identity first: it is called for each event, usually on the same instance. */
    @Override
    @SuppressWarnings("ReferenceEquality")
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof TableId that
                        && path.equals(that.path)
                        && label.equals(that.label)
                        && temporary == that.temporary
                        && generation == that.generation);
    }

    @Override
    public int hashCode() {
        return 31 * path.hashCode() + generation;
    }

    @Override
    public String toString() {
        return label;
    }
}
