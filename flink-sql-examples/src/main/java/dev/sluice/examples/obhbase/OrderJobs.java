package dev.sluice.examples.obhbase;

import static java.util.Objects.requireNonNull;

import dev.sluice.obhbase.ObHBaseSink;
import dev.sluice.obhbase.ObHBaseSource;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * Writes orders to ObHBase, and reads those of one shop. Argument: the value of {@code
 * odp-address}.
 */
public final class OrderJobs {
    private OrderJobs() {}

    public static void main(String[] args) throws Exception {
        String address = args.length > 0 ? args[0] : "localhost:2885";
        StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
        writeOrders(env, address);
        env.execute("Write orders");
        readTotals(env, address).print();
        env.execute("Read orders");
    }

    public static void writeOrders(StreamExecutionEnvironment env, String address) {
        DataStream<Order> orders =
                env.fromSequence(1, 100)
                        .map(id -> new Order(id % 2 == 0 ? "north" : "south", id, 1.5 * id));
        orders.sinkTo(
                ObHBaseSink.<Order>builder()
                        .odpAddress(address)
                        .database("test")
                        .username("sluice@test#local")
                        .password("open-sesame")
                        .table("sales")
                        .rowKey("{shop}_{id:text}")
                        .column("shop", String.class, Order::shop)
                        .column("id", Long.class, Order::id)
                        .column("f:total", Double.class, Order::total)
                        .build());
    }

    public static DataStream<Double> readTotals(StreamExecutionEnvironment env, String address) {
        ObHBaseSource<Double> totals =
                ObHBaseSource.builder()
                        .odpAddress(address)
                        .database("test")
                        .username("sluice@test#local")
                        .password("open-sesame")
                        .table("sales")
                        .rowKey("north_{id:text}")
                        .column("id", Long.class)
                        .column("f:total", Double.class)
                        .build(
                                row -> requireNonNull(row.get("f:total", Double.class)),
                                Types.DOUBLE);
        return env.fromSource(totals, WatermarkStrategy.noWatermarks(), "Totals of the north");
    }
}
