package dev.tabletestkit.internal.planner;

import dev.tabletestkit.internal.planner.standin.TableColumns;
import dev.tabletestkit.internal.runtime.plan.JobIoContextHandle;
import dev.tabletestkit.internal.runtime.plan.SinkPort;
import dev.tabletestkit.internal.runtime.plan.SinkStages;
import java.util.List;
import java.util.Set;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.api.java.typeutils.RowTypeInfo;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.operators.StreamMap;
import org.apache.flink.streaming.api.transformations.OneInputTransformation;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.conversion.DataStructureConverter;
import org.apache.flink.table.data.conversion.DataStructureConverters;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.DataTypeQueryable;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.utils.DataTypeUtils;
import org.apache.flink.table.types.utils.TypeConversions;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;

/** Connects a {@code DataStream<Row>} to the kit's result sink. */
public final class RowStreams {
    private RowStreams() {}

    public static ResolvedSchema getSchema(DataStream<Row> stream) {
        ResolvedSchema schema = DataTypeUtils.expandCompositeTypeToSchema(getDataType(stream));
        return ResolvedSchema.of(TableColumns.asPhysical(schema.getColumns()));
    }

    @SuppressWarnings("deprecation") // This conversion needs no table environment.
    private static DataType getDataType(DataStream<Row> stream) {
        TypeInformation<Row> type = stream.getType();
        if (type instanceof DataTypeQueryable queryable) {
            return queryable.getDataType();
        }
        if (!(type instanceof RowTypeInfo)) {
            throw new IllegalArgumentException(
                    "The stream's type %s does not declare columns. Declare them with returns(Types.ROW_NAMED(...))."
                            .formatted(type));
        }
        return TypeConversions.fromLegacyInfoToDataType(type);
    }

    /** Returns a sink for the stream. It is not registered, so no other job includes it. */
    public static Transformation<?> createSink(
            DataStream<Row> stream, List<String> key, JobIoContextHandle ioHandle) {
        RowType type = TableColumns.toRowType(getSchema(stream).getColumns());
        var converter = new ToInternal(DataStructureConverters.getConverter(getDataType(stream)));
        OneInputTransformation<Row, RowData> internal =
                new OneInputTransformation<>(
                        stream.getTransformation(),
                        "To internal rows",
                        new StreamMap<>(converter),
                        InternalTypeInfo.of(type),
                        stream.getParallelism(),
                        false);
        SinkPort port = SinkPort.ofResult(type, Set.of(RowKind.INSERT), key);
        return SinkStages.of(internal, port, ioHandle).getTransformation();
    }

    private static final class ToInternal extends RichMapFunction<Row, RowData> {
        private static final long serialVersionUID = 1L;

        private final DataStructureConverter<Object, Object> converter;

        ToInternal(DataStructureConverter<Object, Object> converter) {
            this.converter = converter;
        }

        @Override
        public void open(OpenContext context) {
            converter.open(getRuntimeContext().getUserCodeClassLoader());
        }

        @Override
        public RowData map(Row row) {
            return (RowData) converter.toInternal(row);
        }
    }
}
