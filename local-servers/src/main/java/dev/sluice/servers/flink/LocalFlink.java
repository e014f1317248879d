package dev.sluice.servers.flink;

import dev.sluice.servers.ChildJvm;
import dev.sluice.servers.PortAllocator;
import dev.sluice.servers.TempDirectory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A standalone session cluster on loopback: a JobManager and a TaskManager in JVMs of their own,
 * and a SQL gateway on demand. Their class paths hold only Flink's jars and the given jars.
 */
public final class LocalFlink implements AutoCloseable {
    private static final Duration CLIENT_TIMEOUT = Duration.ofMinutes(10);
    private static final List<String> CLIENT_JVM_OPTIONS =
            List.of("-Xmx1g", "-XX:TieredStopAtLevel=1");
    private static final Pattern JOB_ID = Pattern.compile("Job ?ID:? (\\p{XDigit}{32})");
    private static final String LOG4J =
            """
            rootLogger.level = %s
            rootLogger.appenderRef.out.ref = out
            appender.out.type = Console
            appender.out.name = out
            appender.out.layout.type = PatternLayout
            appender.out.layout.pattern = %%d %%p %%c %%m%%n
            """;

    private final TempDirectory tempDirectory = new TempDirectory("flink");
    private final FlinkClasspath jars;
    private final List<Path> lib;
    private final FlinkRestClient restClient;
    private final ChildJvm jobManager;
    private final ChildJvm taskManager;
    private final ChildJvm sqlGateway;
    private final JsonHttpClient sqlGatewayClient;
    private final AtomicInteger clientCount = new AtomicInteger();

    /**
     * Starts a cluster whose TaskManager has four slots and a heap of 512 MiB.
     *
     * @param libJars jars to treat as if they were in {@code lib/}
     */
    public static LocalFlink start(String version, Path... libJars) {
        return new LocalFlink(version, 512, Map.of(), List.of(libJars));
    }

    /** Starts a cluster; {@code settings} go to config.yaml. */
    public LocalFlink(
            String version, int heapMebibytes, Map<String, String> settings, List<Path> libJars) {
        jars = FlinkClasspath.of(version);
        lib = Stream.concat(libJars.stream(), jars.lib().stream()).toList();
        int restPort = PortAllocator.allocatePort();
        restClient = new FlinkRestClient(restPort);
        Map<String, String> config = createDefaultConfig(restPort, heapMebibytes);
        int gatewayPort = PortAllocator.allocatePort();
        sqlGatewayClient = new JsonHttpClient(gatewayPort);
        config.put("sql-gateway.endpoint.rest.port", String.valueOf(gatewayPort));
        config.putAll(settings);
        tempDirectory.writeFile(
                "conf/config.yaml",
                config.entrySet().stream()
                        .map(entry -> entry.getKey() + ": '" + entry.getValue() + "'\n")
                        .collect(Collectors.joining()));
        String configDirectory = tempDirectory.resolve("conf").toString();
        jobManager =
                createJvm(
                        "jobmanager",
                        "INFO",
                        lib,
                        List.of("-Xmx1g", "-XX:TieredStopAtLevel=1"),
                        List.of(
                                "org.apache.flink.runtime.entrypoint.StandaloneSessionClusterEntrypoint",
                                "--configDir",
                                configDirectory));
        taskManager =
                createJvm(
                        "taskmanager",
                        "INFO",
                        lib,
                        createTaskManagerOptions(heapMebibytes, config),
                        List.of(
                                "org.apache.flink.runtime.taskexecutor.TaskManagerRunner",
                                "--configDir",
                                configDirectory));
        sqlGateway =
                createJvm(
                        "sql-gateway",
                        "INFO",
                        getClientClassPath(),
                        CLIENT_JVM_OPTIONS,
                        List.of("org.apache.flink.table.gateway.SqlGateway"));
        try {
            jobManager.start().awaitLog("Starting the resource manager");
            startTaskManager();
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    public FlinkRestClient getRestClient() {
        return restClient;
    }

    public ChildJvm getJobManager() {
        return jobManager;
    }

    public ChildJvm getTaskManager() {
        return taskManager;
    }

    /** The JVM that plans the statements of SQL sessions. The first session starts it. */
    public ChildJvm getSqlGateway() {
        return sqlGateway;
    }

    /** Opens a SQL session; {@code settings} are what {@code SET} statements would set. */
    public SqlSession openSqlSession(Map<String, String> settings) {
        sqlGateway.start().awaitLog("Rest endpoint listening at");
        return new SqlSession(sqlGatewayClient, settings);
    }

    /** Returns a path that is deleted with the cluster, for checkpoints and results. */
    public Path resolvePath(String name) {
        return tempDirectory.resolve(name);
    }

    /** Sends SIGKILL to the TaskManager, and starts a new one. */
    public void crashTaskManager() {
        taskManager.kill();
        startTaskManager();
    }

    /**
     * Runs a script as {@code sql-client.sh -j JAR -f SCRIPT} does, and returns what it printed.
     *
     * @throws IllegalStateException with that output, if a statement fails
     */
    public String runSqlScript(String script, Path... addedJars) {
        String name = "client-" + clientCount.incrementAndGet();
        List<String> command =
                new ArrayList<>(List.of("org.apache.flink.table.client.SqlClient", "embedded"));
        command.addAll(
                List.of("-f", tempDirectory.writeFile(name + "/script.sql", script).toString()));
        command.addAll(List.of("-hist", tempDirectory.resolve(name + "/history").toString()));
        for (Path jar : addedJars) {
            command.addAll(List.of("-j", jar.toString()));
        }
        String output = runClient(name, command);
        if (output.contains("[ERROR]")) {
            throw new IllegalStateException(output);
        }
        return output;
    }

    /** Runs a script that ends in one INSERT or statement set, and returns the job's id. */
    public String submitSql(String script, Path... addedJars) {
        return parseJobId(runSqlScript(script, addedJars));
    }

    /** Runs {@code flink run --detached ARGUMENTS}, and returns the job's id. */
    public String submitJar(String... arguments) {
        List<String> command =
                new ArrayList<>(
                        List.of("org.apache.flink.client.cli.CliFrontend", "run", "--detached"));
        command.addAll(List.of(arguments));
        return parseJobId(runClient("client-" + clientCount.incrementAndGet(), command));
    }

    @Override
    public void close() {
        tempDirectory.close();
    }

    private static List<String> createTaskManagerOptions(
            int heapMebibytes, Map<String, String> config) {
        String configuredOptions = config.getOrDefault("env.java.opts.taskmanager", "");
        return List.of(
                ("-Xmx" + heapMebibytes + "m -XX:MaxDirectMemorySize=256m " + configuredOptions)
                        .split(" "));
    }

    private void startTaskManager() {
        taskManager.start().awaitLog("Successful registration at resource manager");
    }

    private List<Path> getClientClassPath() {
        return Stream.concat(lib.stream(), jars.sqlClient().stream()).toList();
    }

    private String runClient(String name, List<String> command) {
        try (ChildJvm client =
                createJvm(name, "OFF", getClientClassPath(), CLIENT_JVM_OPTIONS, command)) {
            if (client.start().awaitExit(CLIENT_TIMEOUT) != 0) {
                throw new IllegalStateException(client.readLog());
            }
            return client.readLog();
        }
    }

    private static String parseJobId(String output) {
        return JOB_ID.matcher(output)
                .results()
                .reduce((earlier, later) -> later)
                .orElseThrow(() -> new IllegalStateException("No job was submitted:\n" + output))
                .group(1);
    }

    private ChildJvm createJvm(
            String name,
            String logLevel,
            List<Path> classPath,
            List<String> jvmOptions,
            List<String> command) {
        List<String> options = new ArrayList<>(jvmOptions);
        options.add(
                "-Dlog4j.configurationFile="
                        + tempDirectory.writeFile(
                                name + "/log4j2.properties", LOG4J.formatted(logLevel)));
        options.addAll(
                ChildJvm.createAddOpensOptions(
                        "java.lang",
                        "java.lang.reflect",
                        "java.net",
                        "java.io",
                        "java.nio",
                        "sun.nio.ch",
                        "java.text",
                        "java.time",
                        "java.util",
                        "java.util.concurrent",
                        "java.util.concurrent.atomic",
                        "java.util.concurrent.locks"));
        return tempDirectory
                .createJvm(name, classPath, options, command)
                .withEnvironment("FLINK_CONF_DIR", tempDirectory.resolve("conf").toString());
    }

    private static Map<String, String> createDefaultConfig(int restPort, int heapMebibytes) {
        Map<String, String> config = new TreeMap<>();
        for (String key :
                List.of(
                        "jobmanager.rpc.address",
                        "jobmanager.bind-host",
                        "taskmanager.host",
                        "taskmanager.bind-host",
                        "rest.address",
                        "rest.bind-address",
                        "sql-gateway.endpoint.rest.address",
                        "sql-gateway.endpoint.rest.bind-address")) {
            config.put(key, PortAllocator.LOOPBACK);
        }
        config.put("jobmanager.rpc.port", String.valueOf(PortAllocator.allocatePort()));
        config.put("rest.port", String.valueOf(restPort));
        config.put("execution.target", "remote");
        config.put("taskmanager.numberOfTaskSlots", "4");
        // A killed TaskManager is detected after two failed heartbeats.
        config.put("heartbeat.interval", "1 s");
        config.put("web.refresh-interval", "100 ms");
        // Flink's start script would derive these from the process size.
        config.put("taskmanager.cpu.cores", "2");
        config.put("taskmanager.memory.framework.heap.size", "128 mb");
        config.put("taskmanager.memory.task.heap.size", (heapMebibytes - 128) + " mb");
        config.put("taskmanager.memory.framework.off-heap.size", "128 mb");
        config.put("taskmanager.memory.task.off-heap.size", "0 mb");
        config.put("taskmanager.memory.network.min", "128 mb");
        config.put("taskmanager.memory.network.max", "128 mb");
        config.put("taskmanager.memory.managed.size", "512 mb");
        config.put("taskmanager.memory.jvm-metaspace.size", "256 mb");
        config.put("taskmanager.memory.jvm-overhead.min", "192 mb");
        config.put("taskmanager.memory.jvm-overhead.max", "192 mb");
        return config;
    }
}
