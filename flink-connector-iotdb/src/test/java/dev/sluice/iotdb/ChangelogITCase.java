package dev.sluice.iotdb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.common.testing.SqlRunner;
import dev.sluice.iotdb.IoTDBOptions.Model;
import dev.sluice.servers.FaultProxy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.PlanReference;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ChangelogITCase {
    private static final String COLUMNS = "ts BIGINT, device STRING, a INT, b STRING";
    private static final String KEYED = COLUMNS + ", PRIMARY KEY (device, ts) NOT ENFORCED";

    private final TestServer server = TestServer.getShared();

    @ParameterizedTest
    @EnumSource(Model.class)
    void testDeleteRemovesPointAndNullUpdateClearsValue(Model model) throws Exception {
        SqlRunner sql =
                server.createTable(
                        new SqlRunner(), "t", KEYED, TestServer.createTableOptions(model));
        sql.run(
                "INSERT INTO t VALUES (1, '*', 1, 'x'), (2, '*', 2, 'x'), (3, '*', 3, 'x'), (2, 'other', 2, 'x')");

        TestViews.insertRows(
                sql,
                "t",
                KEYED,
                List.of(
                        Row.ofKind(RowKind.DELETE, 2L, "*", null, null),
                        Row.ofKind(RowKind.UPDATE_AFTER, 3L, "*", 4, null)));

        assertThat(sql.collectRows("SELECT * FROM t"))
                .containsExactlyInAnyOrder(
                        Row.of(1L, "*", 1, "x"),
                        Row.of(3L, "*", 4, null),
                        Row.of(2L, "other", 2, "x"));
    }

    @ParameterizedTest
    @EnumSource(Model.class)
    void testNullModeDeleteMakesAnInsertReplaceTheStoredRow(Model model) throws Exception {
        SqlRunner sql =
                server.createTable(
                        new SqlRunner(),
                        "t",
                        KEYED,
                        TestServer.createTableOptions(model) + "; null-mode=delete");
        sql.run("INSERT INTO t VALUES (1, 'd', 1, 'stale')");

        sql.run(
                "INSERT INTO t SELECT ts, device, SUM(a), MAX(b) FROM (VALUES (CAST(1 AS BIGINT), 'd', 5, CAST(NULL AS STRING))) AS v(ts, device, a, b) GROUP BY ts, device");

        assertThat(sql.collectRows("SELECT * FROM t")).containsExactly(Row.of(1L, "d", 5, null));
    }

    @Test
    void testUnlistedColumnsAreNotModified() throws Exception {
        for (Model model : Model.values()) {
            SqlRunner sql =
                    server.createTable(
                            new SqlRunner(), "t", KEYED, TestServer.createTableOptions(model));
            sql.run("INSERT INTO t VALUES (1, 'd', 1, 'kept')");
            TestViews.createView(
                    sql, "changes", KEYED, List.of(Row.ofKind(RowKind.DELETE, 1L, "d", 1, null)));
            String delete = "INSERT INTO t (ts, device, a) SELECT ts, device, a FROM changes";

            if (model == Model.TREE) {
                assertThat(sql.run(delete).collectRows("SELECT * FROM t"))
                        .containsExactly(Row.of(1L, "d", null, "kept"));
            } else {
                assertThat(SqlRunner.getRootCauseMessage(() -> sql.run(delete)))
                        .contains("would also delete the fields [b]");
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"TREE, 1", "TREE, 2", "TABLE, 3", "TABLE, 4"})
    void testRandomChangelogWithDisconnectMatchesMapModel(Model model, long seed) throws Exception {
        Random random = new Random(seed);
        List<Row> changes = new ArrayList<>();
        Map<Row, Row> expected = new HashMap<>();
        for (int i = 0; i < 300; i++) {
            Row key = Row.of((long) random.nextInt(6), "d" + random.nextInt(5));
            Row row =
                    Row.join(
                            key,
                            Row.of(
                                    random.nextInt(3) == 0 ? null : i,
                                    random.nextInt(3) == 0 ? null : "b" + i));
            boolean delete = random.nextInt(4) == 0;
            boolean isRemoved =
                    delete
                            || (model == Model.TREE
                                    && row.getField(2) == null
                                    && row.getField(3) == null);
            expected.put(key, isRemoved ? null : Row.copy(row));
            row.setKind(
                    delete
                            ? RowKind.DELETE
                            : random.nextBoolean() ? RowKind.INSERT : RowKind.UPDATE_AFTER);
            changes.add(row);
        }
        String table = TestServer.createTableOptions(model);
        try (FaultProxy proxy = new FaultProxy(server.process.getPort(0))) {
            proxy.disconnectAfterRequestBytes(6_000);
            IoTDBSinkBuilder<Row> sink =
                    IoTDBSink.<Row>builder()
                            .column("ts", Long.class, row -> row.getFieldAs(0))
                            .column("device", String.class, row -> row.getFieldAs(1))
                            .column("a", Integer.class, row -> row.getFieldAs(2))
                            .column("b", String.class, row -> row.getFieldAs(3))
                            .changelog(Row::getKind)
                            .bufferFlushMaxRows(1 + random.nextInt(20));
            server.parseOptions(table + "; node-urls=" + proxy.getAddress()).forEach(sink::option);
            StreamExecutionEnvironment env = new SqlRunner().getStreamEnvironment();
            env.fromData(changes, Types.ROW(Types.LONG, Types.STRING, Types.INT, Types.STRING))
                    .setParallelism(1)
                    .sinkTo(sink.build())
                    .setParallelism(3);
            env.execute();
            assertThat(proxy.getDisconnectCount()).isEqualTo(1);
        }

        assertThat(server.createTable(COLUMNS, table).collectRows("SELECT * FROM t"))
                .containsExactlyInAnyOrderElementsOf(
                        expected.values().stream().filter(Objects::nonNull).toList());
    }

    @ParameterizedTest
    @EnumSource(Model.class)
    void testRowKindDecidesWhatNullWrites(Model model) throws Exception {
        Random random = new Random(5);
        List<Row> changes = new ArrayList<>();
        Map<Long, Row> expected = new HashMap<>();
        List<RowKind> kinds =
                List.of(RowKind.INSERT, RowKind.INSERT, RowKind.UPDATE_AFTER, RowKind.DELETE);
        for (int i = 0; i < 200; i++) {
            long time = random.nextInt(40);
            boolean hasA = random.nextBoolean();
            Row row = Row.of(time, "d", hasA ? i : null, hasA ? null : "b" + i);
            RowKind kind = kinds.get(random.nextInt(kinds.size()));
            Row stored = Row.copy(row);
            if (kind == RowKind.INSERT && expected.containsKey(time)) {
                int nullIndex = hasA ? 3 : 2;
                stored.setField(nullIndex, expected.get(time).getField(nullIndex));
            }
            expected.compute(time, (_, _) -> kind == RowKind.DELETE ? null : stored);
            row.setKind(kind);
            changes.add(row);
        }
        SqlRunner sql =
                server.createTable(
                        new SqlRunner(
                                "parallelism.default",
                                "1",
                                "table.exec.sink.upsert-materialize",
                                "none"),
                        "t",
                        KEYED,
                        TestServer.createTableOptions(model) + "; sink.buffer-flush.max-rows=70");

        TestViews.insertRows(sql, "t", KEYED, changes);

        assertThat(sql.collectRows("SELECT * FROM t"))
                .containsExactlyInAnyOrderElementsOf(expected.values());
    }

    @ParameterizedTest
    @EnumSource(Model.class)
    void testLoadedPlanAppliesDeletesAndUpdates(Model model) throws Exception {
        SqlRunner sql =
                server.createTable(
                        new SqlRunner("parallelism.default", "1"),
                        "t",
                        KEYED,
                        TestServer.createTableOptions(model));
        sql.run("INSERT INTO t VALUES (1, 'd', 1, 'x'), (2, 'd', 2, 'x')");
        // The second row of each group deletes time 1, and updates b of time 2 to NULL.
        String plan =
                sql.getTableEnvironment()
                        .compilePlanSql(
                                """
                                INSERT INTO t SELECT ts, 'd', SUM(a), IF(COUNT(*) = 1, 'x', CAST(NULL AS STRING))
                                FROM (VALUES (1, 9), (1, 9), (2, 2), (2, 3)) AS v(ts, a) GROUP BY ts HAVING SUM(a) < 10
                                """)
                        .asJsonString();

        sql.getTableEnvironment().loadPlan(PlanReference.fromJsonString(plan)).execute().await();

        assertThat(sql.collectRows("SELECT * FROM t")).containsExactly(Row.of(2L, "d", 5, null));
    }

    @Test
    void testKeyedTableRunsWithUnalignedCheckpoints() throws Exception {
        SqlRunner sql =
                server.createTable(
                        new SqlRunner(
                                "execution.checkpointing.interval",
                                "100 ms",
                                "execution.checkpointing.unaligned.enabled",
                                "true"),
                        "t",
                        KEYED,
                        TestServer.createTableOptions(Model.TREE));
        sql.getTableEnvironment()
                .createTemporaryView("numbers", sql.getStreamEnvironment().fromSequence(0, 9_999));

        sql.run(
                "INSERT INTO t SELECT 1, CAST(MOD(f0, 2) AS STRING), CAST(COUNT(*) AS INT), 'x' FROM numbers GROUP BY CAST(MOD(f0, 2) AS STRING)");

        assertThat(sql.collectRows("SELECT device, a FROM t"))
                .containsExactlyInAnyOrder(Row.of("0", 5_000), Row.of("1", 5_000));
    }
}
