package dev.sluice.it.obhbase;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.it.Artifacts;
import dev.sluice.obhbase.client.vendor.PatchedObTableClient;
import dev.sluice.servers.ChildJvm;
import dev.sluice.servers.Polling;
import dev.sluice.servers.flink.FlinkClasspath;
import dev.sluice.servers.flink.LocalFlink;
import dev.sluice.servers.obhbase.FakeObkvServer;
import dev.sluice.servers.obhbase.FakeTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.jar.JarFile;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The shaded jars, alone, on real Flink clusters. */
class ObHBaseClusterITCase {
    private static final Path JAR = Artifacts.getShadedJar("obhbase");
    private static final String CLIENT_CLASS_NAME = PatchedObTableClient.class.getName();
    private static final int ROW_COUNT = 1_000;
    private static final Pattern CLIENT_THREADS =
            Pattern.compile(
                    "(?m)^\"(Rpc-netty|sluice-|mysql-cj|Bolt|globalEventExecutor|pool-|Thread-).*");

    @Test
    void testOb3JarWritesScansAndLooksUpWithoutLeaks() throws Exception {
        try (LocalFlink flink = LocalFlink.start(FlinkClasspath.FLINK_1)) {
            runJobs(flink, "3.2.4", Artifacts.getOb3Jar(), 1);

            assertThat(
                            runJcmd(flink.getTaskManager().getProcessHandle(), "GC.class_histogram")
                                    .lines())
                    .anyMatch(line -> line.contains("dev.sluice.obhbase.shaded.io.netty."))
                    .noneMatch(line -> line.matches(".* dev\\.sluice\\..*\\.PoolChunk"));
        }
    }

    @Tag("long")
    @ParameterizedTest
    @ValueSource(strings = {FlinkClasspath.FLINK_1, FlinkClasspath.FLINK_2})
    @Timeout(value = 10, unit = TimeUnit.MINUTES)
    void testTwentyJobsLeakNoThreadOrClassLoader(String flinkVersion) throws Exception {
        // A count of 0 proves nothing unless the jar has the class and jcmd's output matches.
        try (JarFile jar = new JarFile(JAR.toFile())) {
            assertThat(jar.getEntry(CLIENT_CLASS_NAME.replace('.', '/') + ".class")).isNotNull();
        }
        assertThat(countLoadedClientClasses(ProcessHandle.current())).isPositive();

        // Flink's cache of generated code softly references every SQL job's class loader.
        Map<String, String> settings =
                Map.of("env.java.opts.taskmanager", "-XX:SoftRefLRUPolicyMSPerMB=0");
        try (LocalFlink flink = new LocalFlink(flinkVersion, 512, settings, List.of())) {
            runJobs(flink, "4.3.5.3", JAR, 19);

            for (ChildJvm jvm : List.of(flink.getTaskManager(), flink.getJobManager())) {
                Polling.await("the jobs' class loaders to be unloaded", Duration.ofMinutes(1))
                        .until(() -> countLoadedClientClasses(jvm.getProcessHandle()) == 0);
            }
        }
    }

    /** In lib/, the client's static threads stop and start again between jobs. */
    @Tag("long")
    @Test
    @Timeout(value = 15, unit = TimeUnit.MINUTES)
    void testWritesFiftyMillionRowsWith512MebibyteHeap() throws Exception {
        long rowCount = 50_000_000;
        try (FakeObkvServer server = FakeObkvServer.start("4.4.1");
                LocalFlink flink = LocalFlink.start(FlinkClasspath.FLINK_1, JAR)) {
            server.createTable("orders", "f");
            server.discardWrites(true);
            server.setDelay(Duration.ofMillis(5));
            String cells =
                    IntStream.rangeClosed(1, 7)
                            .mapToObj(i -> ", c" + i + " INT")
                            .collect(Collectors.joining());

            flink.runSqlScript(
                    """
                    SET 'table.dml-sync' = 'true';
                    SET 'execution.checkpointing.interval' = '5 s';
                    CREATE TABLE orders (id BIGINT PRIMARY KEY NOT ENFORCED%s)
                    WITH (%s, 'table-name' = 'orders', 'column-family' = 'f');
                    CREATE TABLE source WITH ('connector' = 'datagen', 'number-of-rows' = '%d', 'rows-per-second' = '10000000')
                    LIKE orders (EXCLUDING ALL);
                    INSERT INTO orders VALUES (1, 1, 2, 3, 4, 5, 6, 7);
                    INSERT INTO orders SELECT * FROM source;
                    """
                            .formatted(cells, server.getSqlOptions(), rowCount - 1));

            assertThat(server.getDiscardedOperationCount()).isEqualTo(7 * rowCount);
            assertThat(flink.getTaskManager().readLog()).doesNotContain("OutOfMemoryError");
        }
    }

    /** One job fills a table, and each of the others joins it with itself into a second one. */
    private static void runJobs(LocalFlink flink, String serverVersion, Path jar, int joinCount)
            throws Exception {
        try (FakeObkvServer server = FakeObkvServer.start(serverVersion)) {
            server.createTable("orders", "f");
            FakeTable joined = server.createTable("joined", "f");
            // Flink starts an unnamed thread of its own with its first job.
            flink.runSqlScript(
                    "SET 'table.dml-sync' = 'true';\nCREATE TABLE t WITH ('connector' = 'blackhole') AS SELECT 1 AS i;\n");
            List<String> initialThreads = listClientThreads(flink.getTaskManager());

            flink.runSqlScript(formatScript(server, joinCount), jar);

            assertThat(joined.getRowCount()).isEqualTo(ROW_COUNT - 1);
            for (ChildJvm jvm : List.of(flink.getTaskManager(), flink.getJobManager())) {
                assertThat(jvm.readLog()).doesNotContain(FakeObkvServer.PASSWORD);
            }
            Polling.await("all connections to close", Duration.ofMinutes(1))
                    .until(() -> server.getOpenConnectionCount() == 0);
            Polling.await("the client's threads to end", Duration.ofMinutes(1))
                    .until(() ->
                            listClientThreads(flink.getTaskManager()).size()
                                    <= initialThreads.size());
        }
    }

    private static String formatScript(FakeObkvServer server, int joinCount) {
        return """
        SET 'table.dml-sync' = 'true';
        SET 'parallelism.default' = '2';
        CREATE TABLE orders (id INT PRIMARY KEY NOT ENFORCED, n BIGINT, next_id AS id + 1, seen AS PROCTIME())
        WITH (%s, 'table-name' = 'orders', 'column-family' = 'f');
        CREATE TABLE joined WITH ('table-name' = 'joined') LIKE orders (EXCLUDING GENERATED OVERWRITING OPTIONS);
        CREATE TABLE plain LIKE orders (EXCLUDING GENERATED);
        CREATE TABLE numbers (i INT) WITH ('connector' = 'datagen',
          'fields.i.kind' = 'sequence', 'fields.i.start' = '0', 'fields.i.end' = '%d');
        INSERT INTO plain SELECT i / 2, COUNT(*) FROM numbers GROUP BY i / 2;
        """
                        .formatted(server.getSqlOptions(), 2 * ROW_COUNT - 1)
                + ("INSERT INTO joined SELECT a.id, b.n FROM orders AS a"
                                + " JOIN plain FOR SYSTEM_TIME AS OF a.seen AS b ON b.id = a.next_id WHERE b.n = 2;\n")
                        .repeat(joinCount);
    }

    private static List<String> listClientThreads(ChildJvm jvm) {
        return CLIENT_THREADS
                .matcher(runJcmd(jvm.getProcessHandle(), "Thread.print"))
                .results()
                .map(MatchResult::group)
                .toList();
    }

    /** Counts the loaded copies of the client class after a full garbage collection. */
    private static long countLoadedClientClasses(ProcessHandle jvm) {
        runJcmd(jvm, "GC.run");
        return runJcmd(jvm, "VM.class_hierarchy")
                .lines()
                .filter(line -> line.contains(CLIENT_CLASS_NAME + "/"))
                .count();
    }

    private static String runJcmd(ProcessHandle jvm, String command) {
        try {
            Path jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd");
            // A pipe deadlocks if the target is this JVM, which cannot read at a safepoint.
            Path outputFile = Files.createTempFile("jcmd", ".txt");
            Process process =
                    new ProcessBuilder(jcmd.toString(), String.valueOf(jvm.pid()), command)
                            .redirectErrorStream(true)
                            .redirectOutput(outputFile.toFile())
                            .start();
            int exitCode = process.onExit().join().exitValue();
            String output = new String(Files.readAllBytes(outputFile), UTF_8);
            Files.delete(outputFile);
            assertThat(exitCode).as(output).isZero();
            return output;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
