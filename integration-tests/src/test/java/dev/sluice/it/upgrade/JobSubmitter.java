package dev.sluice.it.upgrade;

import dev.sluice.it.Artifacts;
import dev.sluice.servers.flink.LocalFlink;
import dev.sluice.servers.flink.SqlSession;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Submits a fixture's job, for the generator and for the restore tests. */
record JobSubmitter(Fixture fixture, LocalFlink flink, TableOptions options) {
    static final String PLAN_FILE = "plan.json";
    static final int PARALLELISM = 2;

    /** Compiles the job, and writes its plan with placeholders to the work directory. */
    void compilePlan() throws IOException {
        Path compiledFile = fixture.getWorkDirectory().resolve("compiled-" + PLAN_FILE);
        try (SqlSession session = openSession(addCommonSettings(Map.of()))) {
            session.execute(
                    "COMPILE PLAN '%s' FOR %s".formatted(compiledFile, createTables(session)));
        }
        String plan = Files.readString(compiledFile);
        for (Map.Entry<String, String> placeholder : options.getPlaceholders().entrySet()) {
            plan =
                    plan.replace(
                            '"' + placeholder.getValue() + '"', '"' + placeholder.getKey() + '"');
        }
        Files.writeString(fixture.getWorkDirectory().resolve(PLAN_FILE), plan);
    }

    /** Returns the job's id. A plan is read from the work directory, and runs without any DDL. */
    String submitJob(Map<String, String> jobSettings) throws IOException {
        Map<String, String> settings = addCommonSettings(jobSettings);
        if (fixture.api() == Fixture.Api.DATASTREAM) {
            return submitDataStreamJob(settings);
        }
        try (SqlSession session = openSession(settings)) {
            return session.submitJob(
                    fixture.api() == Fixture.Api.PLAN
                            ? "EXECUTE PLAN '" + resolvePlaceholders() + "'"
                            : "EXECUTE " + createTables(session));
        }
    }

    /** The setting that stores pending inline Druid rows in files, and not in the checkpoint. */
    Map<String, String> getCheckpointDirectorySetting() {
        return Map.of(
                "execution.checkpointing.dir",
                "file://" + fixture.getWorkDirectory().resolve("checkpoints"));
    }

    private Map<String, String> addCommonSettings(Map<String, String> jobSettings) {
        Map<String, String> settings = new HashMap<>(jobSettings);
        settings.put("pipeline.name", fixture.getId());
        settings.put("parallelism.default", String.valueOf(PARALLELISM));
        settings.put("restart-strategy.type", "none");
        return settings;
    }

    private SqlSession openSession(Map<String, String> settings) {
        SqlSession session = flink.openSqlSession(settings);
        session.execute("SET 'table.local-time-zone' = 'UTC'");
        if (fixture.job() == Fixture.Job.SCAN) {
            session.execute(
                    "ADD JAR '" + Artifacts.getOrCreateJobJar() + "'",
                    "CREATE TEMPORARY SYSTEM FUNCTION %s AS '%s'"
                            .formatted(SqlJobs.THROTTLE_FUNCTION, ScanThrottle.class.getName()));
        }
        return session;
    }

    /** Returns the statement set that uses the tables. */
    private String createTables(SqlSession session) {
        SqlJobs.Script script = SqlJobs.createScript(fixture, options);
        script.tables().forEach(session::execute);
        return script.formatStatementSet();
    }

    private Path resolvePlaceholders() throws IOException {
        String plan = Files.readString(fixture.getWorkDirectory().resolve(PLAN_FILE));
        for (Map.Entry<String, String> placeholder : options.getPlaceholders().entrySet()) {
            plan = plan.replace(placeholder.getKey(), placeholder.getValue());
        }
        return Files.writeString(fixture.getWorkDirectory().resolve("resolved-" + PLAN_FILE), plan);
    }

    private String submitDataStreamJob(Map<String, String> settings) {
        List<String> arguments = new ArrayList<>();
        settings.forEach((key, value) -> arguments.add("-D" + key + "=" + value));
        arguments.addAll(
                List.of(
                        "--class",
                        DataStreamJobs.class.getName(),
                        Artifacts.getOrCreateJobJar(),
                        fixture.job().name(),
                        fixture.getId(),
                        fixture.getWorkDirectory().toString(),
                        options.iotdbAddress(),
                        options.druidAddress(),
                        options.obhbaseAddress()));
        return flink.submitJar(arguments.toArray(String[]::new));
    }
}
