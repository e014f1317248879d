package dev.sluice.obhbase;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.common.testing.SqlRunner;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Invalid options and columns are rejected at planning, with the fix. */
class OptionsTest {
    private static final String ODP = "odp-address=127.0.0.1 database=db username=u ";
    private static final String TABLE = ODP + "table-name=t column-family=f ";
    private static final SqlRunner SQL = new SqlRunner();

    private static String explainInsert(String columns, String options) throws Exception {
        Map<String, String> all = new TreeMap<>();
        for (String option : options.strip().split(" ")) {
            all.put(option.split("=", 2)[0], option.split("=", 2)[1]);
        }
        SQL.run("DROP TABLE IF EXISTS t");
        SQL.run(
                "CREATE TABLE t (%s) WITH ('connector' = 'obhbase'%s)",
                columns,
                all.entrySet().stream()
                        .map(option -> ", '" + option.getKey() + "' = '" + option.getValue() + "'")
                        .collect(Collectors.joining()));
        return SQL.explain("INSERT INTO t SELECT * FROM t");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            textBlock =
                    """
                    table-name=t$f                  | Set only the table name
                    table-name=t_{k}                | cannot name a column
                    rowkey=k                        | Put a column's name in braces
                    rowkey={key}                    | There is no column 'key'
                    rowkey={v:text}                 | requires an integer, a DECIMAL or a DATE
                    rowkey={k}{v}                   | No column is stored as a cell
                    column-family=a.b               | cannot be a column family
                    cell-columns=w                  | There is no column 'w'
                    version=-1                      | at least 0
                    version=1 version-column=v      | exclude each other
                    version-column=v cell-columns=v | must be BIGINT or INT
                    null-mode=drop                  | Choose skip, empty or delete
                    encoding=utf-9                  | Use a charset
                    encoding=utf-16                 | extends ASCII
                    binary-columns=v                | not a stored STRING column
                    scan.start-key=b scan.stop-key=a | must sort after
                    scan.split-keys=a\\xZ           | two hex digits
                    properties.rpc.timeout=1        | no such property
                    properties.rpc.login.timeout=3s | without a unit
                    writeBufferHighMark=1024        | = '1024'. The value must be at least the low watermark
                    writeBufferLowMark=99999999     | = '99999999'. The value must not exceed
                    properties.rpc.login.timeout=2147483648 | 2147483647 at most
                    mode=normal                     | Unknown option 'mode'. Remove it
                    walFlag=true                    | Unknown option 'walFlag'. Remove it
                    rowkeyColumn=k                  | Use 'rowkey'
                    sink.delete-scope=row           | Choose one of [columns, family]
                    map-key-encoding=utf-9          | Use a charset
                    odp-address=a:1,b:2             | Set one address
                    odp-mode=false                  | applies only when 'odp-mode' is true
                    config-url=http://h/s?a=b       | exclude each other
                    jdbc-url=mysql://h              | Use the format jdbc:mysql://host:port/database
                    jdbc-url=jdbc:mysql://h/d?password=x | holds credentials
                    colum-family=f                  | Did you mean 'column-family'?
                    """)
    void testInvalidOptionIsRejected(String options, String expectedMessage) {
        assertThat(
                        SqlRunner.getRootCauseMessage(() ->
                                explainInsert(
                                        "k STRING PRIMARY KEY NOT ENFORCED, v DOUBLE",
                                        TABLE + options)))
                .contains(expectedMessage);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            textBlock =
                    """
                    k STRING, `f:v` INT                                        | Option 'rowkey' is required
                    k STRING PRIMARY KEY NOT ENFORCED, v INT                   | Column 'v' has no column family
                    k STRING PRIMARY KEY NOT ENFORCED, `f:v` ARRAY<INT>        | has the type ARRAY<INT>
                    k STRING, f ROW<inner_ ROW<v INT>>                         | Column 'f.inner_' has the type
                    k STRING, f MAP<INT, INT>                                  | must be STRING or BYTES
                    k STRING, `f:a` MAP<STRING, INT>, `f:b` MAP<STRING, INT>   | two MAP columns
                    k STRING PRIMARY KEY NOT ENFORCED, f ROW<v INT>, `f:v` INT | are the same cell
                    """)
    void testUnsupportedColumnIsRejected(String columns, String expectedMessage) {
        assertThat(
                        SqlRunner.getRootCauseMessage(
                                () -> explainInsert(columns, ODP + "table-name=t")))
                .contains(expectedMessage);
    }

    @Test
    void testPlanContainsNoPassword() throws Exception {
        assertThat(
                        explainInsert(
                                "k STRING, f ROW<v INT>",
                                "config-url=http://127.0.0.1/s?a=b database=db username=u@t#c table-name=${table_name}"
                                        + " password=first-secret sys-username=root sys-password=second-secret"))
                .contains("TableSourceScan")
                .doesNotContain("-secret");
    }

    @Test
    void testLineageNamesTheTable() {
        ObHBaseSink<String> sink =
                ObHBaseSink.<String>builder()
                        .odpAddress("127.0.0.1")
                        .database("db")
                        .username("u")
                        .table("t")
                        .rowKey("{k}")
                        .column("k", String.class, text -> text)
                        .column("f:v", String.class, text -> text)
                        .build();

        assertThat(sink.getLineageVertex().datasets())
                .map(dataset -> dataset.namespace() + " " + dataset.name())
                .containsExactly("obhbase://127.0.0.1:2885/db t");
    }
}
