package dev.tabletestkit.internal.runtime.plan;

import java.util.Collection;
import java.util.Objects;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.table.functions.LookupFunction;
import org.jspecify.annotations.Nullable;

/** The lookup function of a stand-in. */
public final class StandInLookupFunction extends LookupFunction {

    private static final long serialVersionUID = 1L;

    private final LookupPort port;
    private final JobIoContextHandle contextHandle = new JobIoContextHandle();
    private transient @Nullable LookupIndex index;

    public StandInLookupFunction(LookupPort port) {
        this.port = port;
    }

    @Override
    public void open(FunctionContext context) {
        index = contextHandle.resolveContext(context.getMetricGroup()).getLookupIndex(port);
    }

    @Override
    public Collection<RowData> lookup(RowData key) {
        return Objects.requireNonNull(index).findRows(key);
    }
}
