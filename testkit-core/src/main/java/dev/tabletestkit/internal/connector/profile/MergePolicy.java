package dev.tabletestkit.internal.connector.profile;

import java.io.Serializable;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/**
 * Defines how a table applies the changes that are written to it.
 *
 * @param reason why the rule is {@code UNKNOWN}; empty for any other rule
 */
public record MergePolicy(
        String connector,
        Rule rule,
        RetractionEffect updateBefore,
        RetractionEffect delete,
        String reason)
        implements Serializable {
    public static final MergePolicy NONE =
            new MergePolicy(
                    "", Rule.APPEND, RetractionEffect.DELETES, RetractionEffect.DELETES, "");

    /** How a new row is merged with the stored row of the same key. */
    public enum Rule {
        /** Rows are not merged: the table is a log of its changes. */
        APPEND,
        /** Each change is stored as a separate inserted row. */
        CHANGES_AS_INSERTS,
        LAST_ROW,
        /** Like LAST_ROW, but the connector would store a duplicate key as a second row. */
        UNIQUE,
        FIRST_ROW,
        /** The non-NULL values of the new row replace the stored values. */
        PARTIAL_UPDATE,
        UNKNOWN
    }

    /** The effect of a -U or -D change. */
    public enum RetractionEffect {
        DELETES,
        IGNORED,
        FAILS
    }

    public boolean isKeyed() {
        return rule != Rule.APPEND && rule != Rule.CHANGES_AS_INSERTS;
    }

    /** Returns the effect of a -U or -D change, or null for +I and +U. */
    public @Nullable RetractionEffect getRetractionEffect(RowKind kind) {
        return switch (kind) {
            case UPDATE_BEFORE -> updateBefore;
            case DELETE -> delete;
            case INSERT, UPDATE_AFTER -> null;
        };
    }

    /** Returns whether the stored rows equal the materialized changelog. */
    public boolean isStandardChangelog() {
        return (rule == Rule.APPEND || rule == Rule.LAST_ROW)
                && updateBefore != RetractionEffect.IGNORED
                && delete != RetractionEffect.IGNORED;
    }
}
