package dev.sluice.iotdb.source.statement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.iotdb.client.Precision;
import dev.sluice.iotdb.client.SqlEscaper;
import dev.sluice.iotdb.schema.TimeRange;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ParsedQueryTest {

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '~',
            textBlock =
                    """
                    select a from root.x;                                   | select a from root.x WHERE time >= 1 AND time <= 5
                    SELECT a FROM root.x where a > 1 or b Align By Device   | SELECT a FROM root.x WHERE time >= 1 AND time <= 5 AND (a > 1 or b) Align By Device
                    SELECT a FROM root.x WHERE(s = 'it''s -- limit; where') | SELECT a FROM root.x WHERE time >= 1 AND time <= 5 AND ((s = 'it''s -- limit; where'))
                    SELECT `limit`, abs(a) FROM root.where.align /* where */| SELECT `limit`, abs(a) FROM root.where.align WHERE time >= 1 AND time <= 5
                    SELECT substring(s FROM 2) FROM root.x WHERE a IN (1)   | SELECT substring(s FROM 2) FROM root.x WHERE time >= 1 AND time <= 5 AND (a IN (1))
                    """)
    void testAddsTimeRangeToWhereClause(String query, String limited) {
        ParsedQuery parsed = new ParsedQuery(query, true);

        assertThat(parsed.findUnsplittableClause()).isEmpty();
        assertThat(parsed.formatForRange(new TimeRange(1, 5), Precision.MS)).isEqualTo(limited);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT count (a) FROM root.x", "SELECT last a FROM root.x",
                        "SELECT a FROM root.x limit 1", "SELECT a FROM root.x FILL(previous)",
                "SELECT a FROM root.x WHERE diff(a) > 0", "SELECT a FROM root.x ORDER BY TIME DESC",
                        "SELECT `my udf`(a) FROM root.x", "SHOW DEVICES"
            })
    void testDetectsUnsplittableClause(String query) {
        assertThat(new ParsedQuery(query, true).findUnsplittableClause()).isPresent();
    }

    @Test
    void testQuotedTextIsNotParsedAsSyntax() {
        Random random = new Random(1);
        List<String> fragments =
                List.of(
                        "where",
                        " limit ",
                        "'",
                        "\"",
                        "`",
                        "--",
                        "/*",
                        "*/",
                        ";",
                        "\n",
                        "align by device",
                        "f(",
                        "$1",
                        "\\");
        for (int i = 0; i < 1_000; i++) {
            String literal =
                    SqlEscaper.quoteLiteral(
                            random.ints(6, 0, fragments.size())
                                    .mapToObj(fragments::get)
                                    .collect(Collectors.joining()));
            ParsedQuery query = new ParsedQuery("SELECT a FROM root.x WHERE s = " + literal, true);

            assertThat(query.findUnsplittableClause()).isEmpty();
            assertThat(query.formatForRange(new TimeRange(1, Long.MAX_VALUE), Precision.MS))
                    .isEqualTo("SELECT a FROM root.x WHERE time >= 1 AND (s = " + literal + ")");
        }
    }

    @Test
    void testRejectsMultipleOrIncompleteStatements() {
        assertThatThrownBy(
                        () -> new ParsedQuery("SELECT a FROM root.x; DELETE FROM root.x.a", true))
                .hasMessage("Write one statement only.");
        assertThatThrownBy(() -> new ParsedQuery("SELECT a FROM root.x WHERE s = 'open", true))
                .hasMessageContaining("not closed");
    }
}
