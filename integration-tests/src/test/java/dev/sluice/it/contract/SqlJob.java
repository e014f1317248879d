package dev.sluice.it.contract;

import dev.sluice.servers.flink.LocalFlink;
import dev.sluice.servers.flink.SqlSession;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Builds one statement set, and runs it on a cluster in an {@link ExecutionMode}. */
final class SqlJob {
    private final LocalFlink flink;
    private final ExecutionMode mode;
    private final Path directory;
    private final Map<String, String> settings = new HashMap<>();
    private final List<String> definitions = new ArrayList<>();
    private final List<String> inserts = new ArrayList<>();

    SqlJob(LocalFlink flink, ExecutionMode mode) {
        this.flink = flink;
        this.mode = mode;
        this.directory = flink.resolvePath("job-" + UUID.randomUUID());
        settings.put("execution.runtime-mode", mode == ExecutionMode.BATCH ? "batch" : "streaming");
        settings.put("table.local-time-zone", "UTC");
        // A restart would hide a failure, and a restart loop would outlast the test.
        settings.put("restart-strategy.type", "none");
    }

    SqlJob setOption(String key, String value) {
        settings.put(key, value);
        return this;
    }

    SqlJob enableCheckpointing(String interval) {
        return setOption("execution.checkpointing.interval", interval)
                .setOption(
                        "execution.checkpointing.dir",
                        directory.resolve("checkpoints").toUri().toString());
    }

    SqlJob addDefinition(String ddl) {
        definitions.add(ddl);
        return this;
    }

    SqlJob addTables(List<Dataset> datasets) {
        datasets.forEach(dataset -> addDefinition(dataset.formatDdl()));
        return this;
    }

    /** Declares a table over a file with this content, so that the planner cannot fold its rows. */
    SqlJob addFileTable(String name, String columns, String format, String content)
            throws IOException {
        Path file = Files.writeString(Files.createDirectories(directory).resolve(name), content);
        return addDefinition(
                "CREATE TABLE %s (%s) WITH ('connector' = 'filesystem', 'path' = '%s', 'format' = '%s')"
                        .formatted(name, columns, file, format));
    }

    /** Declares {@code numbers (id BIGINT)} with the ids from 0 to {@code rowCount - 1}. */
    SqlJob addNumbersTable(int rowCount, int rowsPerSecond) {
        return addDefinition(
                """
                CREATE TABLE numbers (id BIGINT) WITH ('connector' = 'datagen', 'number-of-rows' = '%d',
                  'rows-per-second' = '%d', 'fields.id.kind' = 'sequence', 'fields.id.start' = '0', 'fields.id.end' = '%d')
                """
                        .formatted(rowCount, rowsPerSecond, rowCount - 1));
    }

    /** Adds {@code INSERT INTO dataset clauses} for each dataset. */
    SqlJob addInserts(List<Dataset> datasets, String clauses) {
        datasets.forEach(
                dataset -> inserts.add("INSERT INTO %s %s".formatted(dataset.name(), clauses)));
        return this;
    }

    /** Returns the job's id. */
    String submit() {
        String statementSet = "STATEMENT SET BEGIN\n" + String.join(";\n", inserts) + ";\nEND";
        Path plan = directory.resolve("plan.json");
        try (SqlSession session = flink.openSqlSession(settings)) {
            definitions.forEach(session::execute);
            if (mode != ExecutionMode.COMPILED_PLAN) {
                return session.submitJob("EXECUTE " + statementSet);
            }
            session.execute("COMPILE PLAN '%s' FOR %s".formatted(plan, statementSet));
        }
        try (SqlSession session = flink.openSqlSession(settings)) {
            return session.submitJob("EXECUTE PLAN '%s'".formatted(plan));
        }
    }

    /** Waits for the job to succeed, and returns its id. */
    String run() {
        String jobId = submit();
        flink.getRestClient().awaitSuccess(jobId);
        return jobId;
    }

    /**
     * Runs queries that have the same columns, and returns their rows as CSV lines. The rows go to
     * files, since a compiled plan needs a sink.
     *
     * @param queries each query by a label, which is also its key in the result
     */
    Map<String, List<String>> collectRows(String columns, Map<String, String> queries) {
        Path outputDirectory = directory.resolve("output");
        addDefinition(
                """
                CREATE TABLE collected (label STRING, %s) WITH ('connector' = 'filesystem', 'path' = '%s',
                  'format' = 'csv', 'csv.null-literal' = 'null', 'csv.disable-quote-character' = 'true')
                """
                        .formatted(columns, outputDirectory));
        Map<String, List<String>> rowsByLabel = new LinkedHashMap<>();
        List<String> selects = new ArrayList<>();
        queries.forEach((label, query) -> {
            rowsByLabel.put(label, new ArrayList<>());
            selects.add("SELECT CAST('%s' AS STRING), * FROM (%s)".formatted(label, query));
        });
        inserts.add("INSERT INTO collected " + String.join(" UNION ALL ", selects));
        run();
        for (String line : readPartFiles(outputDirectory)) {
            String[] labelAndRow = line.split(",", 2);
            rowsByLabel.get(labelAndRow[0]).add(labelAndRow[1]);
        }
        return rowsByLabel;
    }

    /** Returns the rows of the declared datasets by their names. */
    Map<String, List<String>> scanRows(String columns, List<Dataset> datasets) {
        Map<String, String> queries = new LinkedHashMap<>();
        datasets.forEach(dataset -> queries.put(dataset.name(), "SELECT * FROM " + dataset.name()));
        return collectRows(columns, queries);
    }

    private static List<String> readPartFiles(Path outputDirectory) {
        List<String> lines = new ArrayList<>();
        if (Files.exists(outputDirectory)) {
            try (DirectoryStream<Path> parts =
                    Files.newDirectoryStream(outputDirectory, "part-*")) {
                for (Path part : parts) {
                    lines.addAll(Files.readAllLines(part));
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return lines;
    }
}
