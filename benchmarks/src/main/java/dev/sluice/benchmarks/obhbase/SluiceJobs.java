package dev.sluice.benchmarks.obhbase;

import dev.sluice.benchmarks.EmbeddedFlink;
import dev.sluice.obhbase.DeleteScope;
import dev.sluice.obhbase.ObHBaseSink;
import dev.sluice.obhbase.ObHBaseSinkBuilder;
import dev.sluice.servers.obhbase.FakeObkvServer;
import java.util.stream.Collectors;
import org.apache.flink.api.common.JobExecutionResult;
import org.apache.flink.api.common.accumulators.LongCounter;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichFilterFunction;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;

/**
 * Sluice's jobs, with default options and a parallelism of 1. Each method returns the job's runtime
 * in seconds.
 */
final class SluiceJobs {
    private final FakeObkvServer server;

    SluiceJobs(FakeObkvServer server) {
        this.server = server;
    }

    double writeSql(long rowCount) throws Exception {
        return EmbeddedFlink.measureInsertSeconds(
                createTableEnvironment(rowCount),
                "INSERT INTO t SELECT 'row-' || n, %s FROM (SELECT CAST(i AS STRING) AS n FROM numbers)"
                        .formatted(formatForEachCell("'%s-value-' || n")));
    }

    double writeDataStream(long rowCount, boolean withDeletes) throws Exception {
        ObHBaseSinkBuilder<Long> sink =
                ObHBaseSink.<Long>builder()
                        .odpAddress(server.getAddress())
                        .database(FakeObkvServer.DATABASE)
                        .username(FakeObkvServer.USERNAME)
                        .password(FakeObkvServer.PASSWORD)
                        .table(Workload.TABLE)
                        .columnFamily("f")
                        .rowKey("{k}")
                        .column("k", String.class, Workload::formatKey);
        Workload.CELLS.forEach(
                cell -> sink.column(cell, String.class, row -> Workload.formatValue(cell, row)));
        if (withDeletes) {
            sink.changelog(row -> Workload.isDelete(row) ? RowKind.DELETE : RowKind.UPDATE_AFTER);
            // The baseline deletes whole families too.
            sink.deleteScope(DeleteScope.FAMILY);
        }
        StreamExecutionEnvironment env = EmbeddedFlink.createEnvironment(1);
        env.fromSequence(0, rowCount - 1).sinkTo(sink.build());
        return EmbeddedFlink.getRuntimeSeconds(env.execute());
    }

    double lookUp(long keyCount) throws Exception {
        return measureQuery(
                createTableEnvironment(keyCount),
                ("SELECT t.* FROM (SELECT 'row-' || CAST(MOD(i, %d) AS STRING) AS k, PROCTIME() AS pt FROM numbers)"
                                + " AS probe JOIN t FOR SYSTEM_TIME AS OF pt ON t.k = probe.k")
                        .formatted(Workload.STORED_ROW_COUNT),
                keyCount);
    }

    /** Scans the stored rows repeatedly, until it has read {@code rowCount} rows. */
    double scan(long rowCount) throws Exception {
        double seconds = 0;
        for (long read = 0; read < rowCount; read += Workload.STORED_ROW_COUNT) {
            seconds +=
                    measureQuery(
                            createTableEnvironment(1),
                            "SELECT * FROM t",
                            Workload.STORED_ROW_COUNT);
        }
        return seconds;
    }

    private static double measureQuery(StreamTableEnvironment tables, String query, long rowCount)
            throws Exception {
        DataStream<Row> result = tables.toDataStream(tables.sqlQuery(query));
        result.filter(new RowCounter()).sinkTo(new DiscardingSink<>());
        JobExecutionResult job = result.getExecutionEnvironment().execute();
        Workload.verifyCount("rows", rowCount, job.<Long>getAccumulatorResult(RowCounter.NAME));
        return EmbeddedFlink.getRuntimeSeconds(job);
    }

    private StreamTableEnvironment createTableEnvironment(long numberCount) {
        StreamTableEnvironment tables =
                EmbeddedFlink.createTableEnvironmentWithNumbers(
                        EmbeddedFlink.createEnvironment(1), numberCount);
        tables.executeSql(
                "CREATE TABLE t (k STRING, %s, PRIMARY KEY (k) NOT ENFORCED) WITH (%s, 'table-name' = '%s', 'column-family' = 'f')"
                        .formatted(
                                formatForEachCell("%s STRING"),
                                server.getSqlOptions(),
                                Workload.TABLE));
        return tables;
    }

    private static String formatForEachCell(String pattern) {
        return Workload.CELLS.stream().map(pattern::formatted).collect(Collectors.joining(", "));
    }

    private static final class RowCounter extends RichFilterFunction<Row> {
        private static final long serialVersionUID = 1L;
        static final String NAME = "rows";

        private final LongCounter rowCount = new LongCounter();

        @Override
        public void open(OpenContext context) {
            getRuntimeContext().addAccumulator(NAME, rowCount);
        }

        @Override
        public boolean filter(Row row) {
            rowCount.add(1L);
            return false;
        }
    }
}
