package dev.sluice.examples.runner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.servers.ChildJvm;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RunSqlTest {
    @TempDir Path directory;

    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();

    @Test
    void testSplitsAtSemicolonsOutsideQuotesCommentsAndStatementSets() throws Exception {
        String script =
                "\uFEFF-- it's; a comment\r\nSELECT 'a;''b', `c;` /* ; */ FROM t /*+ HINT */;;\r\n"
                        + "EXECUTE STATEMENT SET BEGIN\r\nINSERT 1; INSERT 2;\r\nend ;\nSELECT '--'";

        assertThat(SqlStatement.parse(script))
                .containsExactly(
                        new SqlStatement("SELECT 'a;''b', `c;`   FROM t /*+ HINT */", 2),
                        new SqlStatement(
                                "EXECUTE STATEMENT SET BEGIN\nINSERT 1; INSERT 2;\nend", 3),
                        new SqlStatement("SELECT '--'", 6));
    }

    @Test
    void testPrintsFinalStateOfUpdatingQuery() throws Exception {
        assertThat(
                        runScript(
                                "SELECT k, SUM(v) AS total FROM (VALUES ('a', 1), ('a', 2)) AS t(k, v) GROUP BY k"))
                .isZero();

        assertThat(out.toString(UTF_8).lines())
                .containsExactly(
                        "+---+-------+",
                        "| k | total |",
                        "+---+-------+",
                        "| a | 3     |",
                        "+---+-------+");
    }

    @Test
    void testFailureReportsLineAndRootCause() throws Exception {
        assertThat(runScript("-- first\n\nSELECT * FROM nowhere;\nSELECT 1;")).isEqualTo(1);

        assertThat(err.toString(UTF_8))
                .endsWith("script.sql: line 3: Object 'nowhere' not found\n");
        assertThat(out.size()).isZero();
    }

    @Test
    void testUnclosedQuoteRunsNoStatement() throws Exception {
        assertThat(runScript("SELECT 1;\nSELECT 'a;")).isEqualTo(1);

        assertThat(err.toString(UTF_8))
                .isEqualTo("script.sql: line 2: The quote ' is not closed.\n");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc:mysql://",
                "||_dsc_ob10_dsc_||cluster:tenant||_dsc_ob10_dsc_||jdbc:oceanbase://"
            })
    void testAddressInsideJdbcUrlStartsAServer(String prefix) throws Exception {
        try (LocalServers servers =
                new LocalServers(false, new ProgressReporter(new PrintStream(err, true, UTF_8)))) {
            String option = "'jdbcUrl' = '" + prefix + "%s/test'";

            assertThat(servers.redirectAddresses(option.formatted("localhost:2885")))
                    .isEqualTo(option.formatted(servers.getOrStartServer(2885)));
        }
    }

    @Test
    void testOutputIsUtf8UnderAnAsciiLocale() throws IOException {
        Path script = Files.writeString(directory.resolve("script.sql"), "SELECT * FROM `São`;");
        List<Path> classPath =
                Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
                        .map(Path::of)
                        .toList();
        try (ChildJvm jvm =
                new ChildJvm(
                        directory,
                        classPath,
                        List.of(),
                        List.of(RunSql.class.getName(), script.toString()))) {
            jvm.withEnvironment("LC_ALL", "C").start().awaitExit(Duration.ofMinutes(3));

            assertThat(jvm.readLog()).contains("São");
        }
    }

    private int runScript(String script) throws IOException {
        Path file = Files.writeString(directory.resolve("script.sql"), script);
        return RunSql.run(
                new String[] {file.toString()},
                new PrintStream(out, true, UTF_8),
                new PrintStream(err, true, UTF_8));
    }
}
