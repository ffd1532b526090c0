package dev.tabletestkit.internal.planner.standin;

import java.util.Set;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.format.DecodingFormat;
import org.apache.flink.table.connector.format.EncodingFormat;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.DeserializationFormatFactory;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.apache.flink.table.factories.SerializationFormatFactory;
import org.apache.flink.table.types.DataType;

/**
 * Replaces an insert-only format whose jar is missing, so that a real factory can validate the
 * other options.
 */
public class AnyFormat implements DeserializationFormatFactory, SerializationFormatFactory {
    static final String NAME = "any-plain-format";

    /** The equivalent replacement for a CDC format. */
    public static final class AnyChangelogFormat extends AnyFormat {
        static final String NAME = "any-change-format";

        @Override
        public String factoryIdentifier() {
            return NAME;
        }

        @Override
        ChangelogMode getFormatMode() {
            return ChangelogMode.all();
        }
    }

    ChangelogMode getFormatMode() {
        return ChangelogMode.insertOnly();
    }

    @Override
    public String factoryIdentifier() {
        return NAME;
    }

    @Override
    public Set<ConfigOption<?>> requiredOptions() {
        return Set.of();
    }

    @Override
    public Set<ConfigOption<?>> optionalOptions() {
        return Set.of();
    }

    @Override
    public DecodingFormat<DeserializationSchema<RowData>> createDecodingFormat(
            DynamicTableFactory.Context context, ReadableConfig options) {
        return new ChangelogModeStub();
    }

    @Override
    public EncodingFormat<SerializationSchema<RowData>> createEncodingFormat(
            DynamicTableFactory.Context context, ReadableConfig options) {
        return new ChangelogModeStub();
    }

    private final class ChangelogModeStub
            implements DecodingFormat<DeserializationSchema<RowData>>,
                    EncodingFormat<SerializationSchema<RowData>> {
        @Override
        public ChangelogMode getChangelogMode() {
            return getFormatMode();
        }

        @Override
        public DeserializationSchema<RowData> createRuntimeDecoder(
                DynamicTableSource.Context context, DataType type) {
            throw new UnsupportedOperationException(
                    "createRuntimeDecoder must not be called during validation.");
        }

        @Override
        public SerializationSchema<RowData> createRuntimeEncoder(
                DynamicTableSink.Context context, DataType type) {
            throw new UnsupportedOperationException(
                    "createRuntimeEncoder must not be called during validation.");
        }
    }
}
