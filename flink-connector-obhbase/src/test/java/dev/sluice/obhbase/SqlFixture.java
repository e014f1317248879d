package dev.sluice.obhbase;

import dev.sluice.common.testing.SqlRunner;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.runtime.typeutils.ExternalTypeInfo;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;

/** A SQL session whose table {@code t} is stored in a backend. */
final class SqlFixture {
    final SqlRunner sql;
    private final Backend backend;
    private final String table;

    /**
     * {@code settings} are Flink's. Upsert materialization is off, so changelogs arrive unchanged.
     */
    SqlFixture(Backend backend, String table, String... settings) {
        this.backend = backend;
        this.table = table;
        this.sql = new SqlRunner(settings);
        sql.getTableEnvironment().getConfig().set("table.exec.sink.upsert-materialize", "none");
    }

    /** Recreates {@code t}. Options have the format key=value. */
    SqlFixture defineTable(String columns, String... options) throws Exception {
        String extraOptions =
                Arrays.stream(options)
                        .map(option -> ", '" + option.replaceFirst("=", "' = '") + "'")
                        .collect(Collectors.joining());
        sql.run("DROP TABLE IF EXISTS t");
        sql.run(
                "CREATE TABLE t (%s) WITH (%s, 'table-name' = '%s'%s)",
                columns, backend.getSqlOptions(), table, extraOptions);
        return this;
    }

    SqlFixture insertValues(String values) throws Exception {
        sql.run("INSERT INTO t VALUES %s", values);
        return this;
    }

    /** Writes exactly these rows, with their kinds and in order. */
    SqlFixture writeChangelog(Row... changelog) throws Exception {
        boolean inserts = Arrays.stream(changelog).allMatch(row -> row.getKind() == RowKind.INSERT);
        ResolvedSchema schema = sql.getTableEnvironment().from("t").getResolvedSchema();
        TypeInformation<Row> type = ExternalTypeInfo.of(schema.toPhysicalRowDataType());
        sql.getTableEnvironment()
                .fromChangelogStream(
                        sql.getStreamEnvironment().fromData(List.of(changelog), type),
                        Schema.derived(),
                        inserts ? ChangelogMode.insertOnly() : ChangelogMode.all())
                .executeInsert("t")
                .await();
        return this;
    }

    /** Returns the rows of {@code query} as Flink prints them, without their kind. */
    List<String> queryRows(String query) throws Exception {
        return sql.collectRows("%s", query).stream()
                .map(row -> row.toString().substring(2))
                .toList();
    }

    List<String> queryAllRows() throws Exception {
        return queryRows("SELECT * FROM t");
    }

    /** Defines {@code probe (k, pt)}, a stream of {@code keys} from one subtask. */
    <K> SqlFixture defineProbeView(TypeInformation<K> type, List<K> keys) {
        sql.getTableEnvironment().dropTemporaryView("probe");
        sql.getTableEnvironment()
                .createTemporaryView(
                        "probe",
                        sql.getStreamEnvironment()
                                .fromData(
                                        keys.stream().map(key -> Row.of(key)).toList(),
                                        Types.ROW_NAMED(new String[] {"k"}, type)),
                        Schema.newBuilder().columnByExpression("pt", "PROCTIME()").build());
        return this;
    }
}
