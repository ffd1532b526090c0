package dev.tabletestkit.examples.jobs;

import java.io.IOException;
import java.time.Duration;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.util.Collector;

/** Sends a reminder for each order that is still unpaid after a quarter of an hour. */
public final class UnpaidOrdersJob {
    private UnpaidOrdersJob() {}

    public static void main(String[] args) throws Exception {
        StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
        env.enableCheckpointing(30_000).setParallelism(4);
        StreamTableEnvironment tables = StreamTableEnvironment.create(env);
        tables.executeSql(
                """
                CREATE TABLE order_events (
                  id BIGINT, status STRING, at_time TIMESTAMP(3), WATERMARK FOR at_time AS at_time
                ) WITH (
                  'connector' = 'kafka', 'topic' = 'shop.orders', 'format' = 'json',
                  'properties.bootstrap.servers' = 'kafka:9092', 'properties.group.id' = 'reminders'
                )\
                """);
        tables.executeSql(
                """
                CREATE TABLE reminders (id BIGINT) WITH (
                  'connector' = 'kafka', 'topic' = 'shop.reminders', 'format' = 'json',
                  'properties.bootstrap.servers' = 'kafka:9092'
                )\
                """);

        DataStream<Long> unpaid =
                tables.toDataStream(tables.from("order_events"))
                        .keyBy(event -> event.<Long>getFieldAs("id"), Types.LONG)
                        .process(new RemindUnlessPaid());

        tables.createStatementSet()
                .add(tables.fromDataStream(unpaid).insertInto("reminders"))
                .attachAsDataStream();
        env.execute("unpaid orders");
    }

    private static final class RemindUnlessPaid extends KeyedProcessFunction<Long, Row, Long> {
        private static final long serialVersionUID = 1L;
        private static final ValueStateDescriptor<Long> DEADLINE =
                new ValueStateDescriptor<>("deadline", Types.LONG);

        @Override
        public void processElement(Row event, Context context, Collector<Long> out)
                throws IOException {
            ValueState<Long> deadline = getRuntimeContext().getState(DEADLINE);
            if ("placed".equals(event.getField("status"))) {
                deadline.update(context.timestamp() + Duration.ofMinutes(15).toMillis());
                context.timerService().registerEventTimeTimer(deadline.value());
            } else if (deadline.value() != null) {
                context.timerService().deleteEventTimeTimer(deadline.value());
                deadline.clear();
            }
        }

        @Override
        public void onTimer(long time, OnTimerContext context, Collector<Long> out) {
            getRuntimeContext().getState(DEADLINE).clear();
            out.collect(context.getCurrentKey());
        }
    }
}
