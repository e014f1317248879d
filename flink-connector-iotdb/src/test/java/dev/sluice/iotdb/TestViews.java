package dev.sluice.iotdb;

import dev.sluice.common.testing.SqlRunner;
import java.util.List;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.runtime.typeutils.ExternalTypeInfo;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;

/** Registers Java rows as a SQL view, in order. */
final class TestViews {

    private TestViews() {}

    /** Columns are written as in DDL. Rows of any other kind than INSERT make it a changelog. */
    static void createView(SqlRunner sql, String name, String columns, List<Row> rows)
            throws Exception {
        sql.run(
                "CREATE TEMPORARY TABLE %s_shape (%s) WITH ('connector' = 'datagen')",
                name, columns);
        ResolvedSchema resolvedSchema =
                sql.getTableEnvironment().from(name + "_shape").getResolvedSchema();
        DataStream<Row> stream =
                sql.getStreamEnvironment()
                        .fromData(
                                rows,
                                ExternalTypeInfo.<Row>of(resolvedSchema.toPhysicalRowDataType()))
                        .setParallelism(1);
        Schema schema = Schema.newBuilder().fromResolvedSchema(resolvedSchema).build();
        sql.getTableEnvironment()
                .createTemporaryView(
                        name,
                        rows.stream().allMatch(row -> row.getKind() == RowKind.INSERT)
                                ? sql.getTableEnvironment().fromDataStream(stream, schema)
                                : sql.getTableEnvironment().fromChangelogStream(stream, schema));
    }

    /** Inserts the rows into a table with these columns. */
    static void insertRows(SqlRunner sql, String table, String columns, List<Row> rows)
            throws Exception {
        String view = TestServer.createName();
        createView(sql, view, columns, rows);
        sql.run("INSERT INTO %s SELECT * FROM %s", table, view);
    }
}
