package dev.tabletestkit.internal.planner.standin;

import dev.tabletestkit.internal.connector.format.KafkaTopics;
import dev.tabletestkit.internal.connector.profile.ChangelogModes;
import dev.tabletestkit.internal.data.event.TableId;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/** The test's configuration of one stand-in table. Its rows are on the timeline. */
public final class StandIn {

    private final TableId id;
    private final Set<RowKind> rowKinds = EnumSet.of(RowKind.INSERT);
    private @Nullable ChangelogMode scanMode;
    private @Nullable ChangelogMode sinkMode;
    private volatile List<String> partitionColumns = List.of();
    private KafkaTopics topics = KafkaTopics.NONE;
    private boolean fixture;

    private String declaredAt = "";
    private TableValidation validation = new TableValidation("", TableValidation.Level.NONE);

    StandIn(TableId id) {
        this.id = id;
    }

    public TableId getId() {
        return id;
    }

    /** Marks the table as a fixture, which also covers other tables on its topics. */
    public void markFixture(Map<String, String> options) {
        fixture = true;
        topics = KafkaTopics.of(options);
    }

    KafkaTopics getTopics() {
        return topics;
    }

    /** Returns whether the test declared or used this table as a fixture. */
    public boolean isFixture() {
        return fixture;
    }

    public void setPartitionColumns(List<String> columns) {
        partitionColumns = columns;
    }

    List<String> getPartitionColumns() {
        return partitionColumns;
    }

    public void overrideScanMode(ChangelogMode mode) {
        scanMode = mode;
    }

    public void overrideSinkMode(ChangelogMode mode) {
        sinkMode = mode;
    }

    void copyModesFrom(StandIn other) {
        scanMode = other.scanMode;
        sinkMode = other.sinkMode;
        rowKinds.addAll(other.rowKinds);
    }

    /** Records a row kind that the table contains or that a job will write to it. */
    public void addRowKind(RowKind kind) {
        rowKinds.add(kind);
    }

    Optional<ChangelogMode> findScanOverride() {
        return Optional.ofNullable(scanMode);
    }

    Optional<ChangelogMode> findSinkOverride() {
        return Optional.ofNullable(sinkMode);
    }

    /** Returns the narrowest standard changelog mode that covers the table's row kinds. */
    ChangelogMode inferChangelogMode(boolean keyed) {
        if (rowKinds.size() == 1) {
            return ChangelogMode.insertOnly();
        }
        return keyed && !rowKinds.contains(RowKind.UPDATE_BEFORE)
                ? ChangelogModes.UPSERT
                : ChangelogMode.all();
    }

    /** Returns the state that affects plans, or empty if it is the default. */
    Optional<List<Object>> findPlanInputs() {
        if (scanMode == null && sinkMode == null && rowKinds.size() == 1) {
            return Optional.empty();
        }
        return Optional.of(
                List.of(
                        id,
                        scanMode == null ? "" : scanMode,
                        sinkMode == null ? "" : sinkMode,
                        rowKinds.toString()));
    }

    void setValidation(TableValidation result) {
        validation = result;
    }

    /** Returns the result of the latest validation. A cached plan triggers no validation. */
    public TableValidation getValidation() {
        return validation;
    }

    /** Sets the script location of the table's CREATE statement. */
    public void setDeclaredAt(String location) {
        declaredAt = location;
    }

    /** Returns the location of the CREATE statement, or "" if no script declares the table. */
    String getDeclaredAt() {
        return declaredAt;
    }
}
