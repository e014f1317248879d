package dev.sluice.examples.runner;

import dev.sluice.servers.flink.EmbeddedCluster;
import java.io.PrintStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.ExplainDetail;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.api.internal.TableResultInternal;
import org.apache.flink.table.data.RowData;
import org.apache.flink.types.Row;
import org.apache.flink.util.CloseableIterator;
import org.apache.flink.util.CollectionUtil;
import org.jspecify.annotations.Nullable;

/** Runs a script as Flink's SQL client would, except that it waits for each INSERT by default. */
public final class ScriptRunner {
    private static final Pattern SET = Pattern.compile("(?is)SET\\s+'([^']+)'\\s*=\\s*'(.*)'");
    private static final Set<String> DDL_KEYWORDS =
            Set.of("CREATE", "DROP", "ALTER", "USE", "ADD", "LOAD");
    private static final Set<String> DML_KEYWORDS = Set.of("INSERT", "EXECUTE");
    private static final String RUNTIME_MODE = "execution.runtime-mode";
    private static final String AWAIT_ROWS = "run-sql.await-rows";
    private static final Duration AWAIT_TIMEOUT = Duration.ofMinutes(3);
    private static final String DML_SYNC = "table.dml-sync";

    private final LocalServers servers;
    private final PrintStream out;
    private final ProgressReporter progress;
    private final Configuration config = EmbeddedCluster.createJobConfiguration();
    private final List<String> definitions = new ArrayList<>();
    private final List<JobClient> backgroundJobs = new ArrayList<>();
    private @Nullable TableEnvironment tableEnvironment;
    private boolean waitForInserts = true;
    private int awaitedRowCount;

    public ScriptRunner(LocalServers servers, PrintStream out, ProgressReporter progress) {
        this.servers = servers;
        this.out = out;
        this.progress = progress;
    }

    /** Stops at the first failure. Background jobs are cancelled at the end. */
    public void run(String script) throws ScriptException {
        try {
            for (SqlStatement statement : SqlStatement.parse(script)) {
                try {
                    run(statement);
                } catch (Exception e) {
                    throw new ScriptException(statement.lineNumber(), getRootCauseMessage(e), e);
                }
            }
        } finally {
            backgroundJobs.forEach(ScriptRunner::cancelJob);
        }
    }

    private void run(SqlStatement statement) throws Exception {
        Matcher set = SET.matcher(statement.sql());
        if (set.matches()) {
            setOption(set.group(1), set.group(2).replace("''", "'"));
            return;
        }
        String sql = servers.redirectAddresses(statement.sql());
        if (DDL_KEYWORDS.contains(statement.getFirstKeyword())) {
            // Only a statement that starts no job can be replayed in a new TableEnvironment.
            if (awaitOrTrackJob(getTableEnvironment().executeSql(sql)).getJobClient().isEmpty()) {
                definitions.add(sql);
            }
        } else if (DML_KEYWORDS.contains(statement.getFirstKeyword())) {
            progress.runWithProgress(
                    statement.getSummary(),
                    () -> awaitOrTrackJob(getTableEnvironment().executeSql(sql)));
        } else {
            progress.runWithProgress(
                    statement.getSummary(),
                    () -> {
                        awaitRows(sql);
                        return printResult(
                                getTableEnvironment().executeSql(sql), getRowLimit(statement));
                    });
        }
    }

    private TableResult awaitOrTrackJob(TableResult result) throws Exception {
        for (JobClient job : result.getJobClient().stream().toList()) {
            if (waitForInserts) {
                job.getJobExecutionResult().get();
            } else {
                backgroundJobs.add(job);
            }
        }
        return result;
    }

    /** Polls {@code query} until the background jobs have written {@link #awaitedRowCount} rows. */
    private void awaitRows(String query) throws Exception {
        long deadline = System.nanoTime() + AWAIT_TIMEOUT.toNanos();
        while (awaitedRowCount > 0) {
            for (JobClient job : backgroundJobs) {
                if (job.getJobExecutionResult().isDone()) {
                    job.getJobExecutionResult().get();
                }
            }
            try (CloseableIterator<Row> rows = getTableEnvironment().executeSql(query).collect()) {
                if (CollectionUtil.iteratorToList(rows).size() < awaitedRowCount) {
                    throw new IllegalStateException(
                            "The query has fewer than " + awaitedRowCount + " rows.");
                }
                awaitedRowCount = 0;
            } catch (RuntimeException e) {
                // The queried table may not exist before the job's first commit.
                if (System.nanoTime() - deadline > 0) {
                    throw e;
                }
                Thread.sleep(1_000);
            }
        }
    }

    private void setOption(String key, String value) {
        if (key.equals(AWAIT_ROWS)) {
            awaitedRowCount = Integer.parseInt(value);
            return;
        }
        if (key.equals(DML_SYNC)) {

            waitForInserts = Boolean.parseBoolean(value);
            return;
        }
        config.setString(key, value);
        if (key.equals(RUNTIME_MODE)) {
            // A TableEnvironment's runtime mode is fixed.
            tableEnvironment = null;
        } else if (tableEnvironment != null) {
            tableEnvironment.getConfig().set(key, value);
        }
    }

    private TableEnvironment getTableEnvironment() {
        if (tableEnvironment == null) {
            tableEnvironment =
                    StreamTableEnvironment.create(
                            EmbeddedCluster.createEnvironment(config),
                            EnvironmentSettings.newInstance().withConfiguration(config).build());
            definitions.forEach(tableEnvironment::executeSql);
        }
        return tableEnvironment;
    }

    /** An updating query can retract its first rows, so its result is never truncated. */
    private long getRowLimit(SqlStatement query) {
        boolean isAppendOnly =
                query.getLimit() < Long.MAX_VALUE
                        && !getTableEnvironment()
                                .explainSql(query.sql(), ExplainDetail.CHANGELOG_MODE)
                                .contains("changelogMode=[I,");
        return isAppendOnly ? query.getLimit() : Long.MAX_VALUE;
    }

    private TableResult printResult(TableResult result, long limit) throws Exception {
        TableResultInternal rows = (TableResultInternal) result;
        try (CloseableIterator<RowData> iterator = rows.collectInternal()) {
            new TablePrinter(
                            result.getResolvedSchema().getColumnNames(),
                            rows.getRowDataToStringConverter(),
                            out)
                    .printRows(iterator, limit);
        }
        return result;
    }

    private static void cancelJob(JobClient job) {
        if (!job.getJobExecutionResult().isDone()) {
            job.cancel().exceptionally(ignored -> null).join();
        }
    }

    private static String getRootCauseMessage(Throwable error) {
        Throwable root = error;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        // Omits a parse error's list of expected keywords.
        return Objects.toString(root.getMessage(), root.toString())
                .split("\\s*Was expecting", 2)[0];
    }
}
