package dev.sluice.obhbase;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.common.testing.SqlRunner;
import java.util.List;
import org.apache.flink.api.common.typeinfo.Types;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Lookup joins whose keys are constants, pushed filters, or of another type than the column. */
class LookupKeyTest {
    private static final String QUERY =
            "SELECT v FROM (SELECT k, CAST(s AS %s) AS p, pt FROM"
                    + " (SELECT k, REPLACE(k, 'pump', '%s') AS s, pt FROM probe))"
                    + " JOIN t FOR SYSTEM_TIME AS OF pt ON %s";

    @AutoClose private static FakeBackend backend = new FakeBackend("4.3.5.3");

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            textBlock =
                    """
                    BIGINT        | 1000                | BIGINT        | dev = k AND id = 1000
                    BIGINT        | 1000                | BIGINT        | dev = k AND id = p WHERE p = 1000
                    BIGINT        | 1000                | BIGINT        | dev = 'pump' AND id = 1000
                    BIGINT        | 1000                | BIGINT        | dev = k AND id = p WHERE k = 'pump'
                    BIGINT        | 1000                | BIGINT        | dev = k AND id = p AND id > 5 AND dev LIKE 'p%'
                    BIGINT        | 1000                | INT           | dev = k AND id = CAST(p AS BIGINT)
                    SMALLINT      | 7                   | INT           | dev = k AND id = CAST(7 AS SMALLINT)
                    DOUBLE        | 2                   | DOUBLE        | dev = k AND id = 2
                    DECIMAL(5, 2) | 1.5                 | INT           | dev = k AND id = 1.5
                    DECIMAL(5, 2) | 1.5                 | DECIMAL(3, 1) | dev = k AND id = p
                    DECIMAL(5, 2) | 1.5                 | DECIMAL(5, 2) | dev = k AND id = p WHERE p = 1.5
                    VARCHAR(5)    | ab                  | STRING        | dev = k AND id = p
                    TIMESTAMP(3)  | 2024-01-01 00:00:01 | STRING        | dev = k AND id = TIMESTAMP '2024-01-01 00:00:01'
                    TIMESTAMP(6)  | 2024-01-01 00:00:01 | TIMESTAMP(3)  | dev = k AND id = p
                    """)
    void testLookupFindsTheRow(String keyType, String value, String probeType, String condition)
            throws Exception {
        SqlFixture fixture = createTable(keyType, value);

        assertThat(fixture.queryRows(QUERY.formatted(probeType, value, condition)))
                .containsExactly("[found]");
    }

    /** Flink casts the column in these conditions, so it is no lookup key. */
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            textBlock =
                    """
                    DECIMAL(5, 2) | 2                   | INT           | dev = k AND id = 2
                    TIMESTAMP(3)  | 2024-01-01 00:00:01 | TIMESTAMP(6)  | dev = k AND id = p
                    INT           | 7                   | BIGINT        | dev = k AND id = p
                    SMALLINT      | 7                   | INT           | dev = k AND id = 7
                    """)
    void testWiderProbeTypeIsRejectedAtPlanning(
            String keyType, String value, String probeType, String condition) throws Exception {
        SqlFixture fixture = createTable(keyType, value);

        assertThat(
                        SqlRunner.getRootCauseMessage(() ->
                                fixture.sql.explain(
                                        "%s", QUERY.formatted(probeType, value, condition))))
                .contains("[dev, id]", "cast the other side");
    }

    private static SqlFixture createTable(String keyType, String value) throws Exception {
        backend.createTable("t", "f");
        return new SqlFixture(backend, "t", "parallelism.default", "1")
                .defineTable(
                        "dev STRING, id " + keyType + ", v STRING",
                        "column-family=f",
                        "rowkey={dev}_{id}")
                .insertValues("('pump', CAST('%s' AS %s), 'found')".formatted(value, keyType))
                .defineProbeView(Types.STRING, List.of("pump"));
    }
}
