package dev.sluice.servers.druid;

import static java.util.Objects.requireNonNull;

import dev.sluice.servers.ChildJvm;
import dev.sluice.servers.ClasspathResolver;
import dev.sluice.servers.PortAllocator;
import dev.sluice.servers.TempDirectory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A real Druid on loopback: ZooKeeper, and a JVM for each {@link Node}. */
public final class LocalDruid implements AutoCloseable {
    private static final String LOG4J =
            """
            rootLogger.level = INFO
            rootLogger.appenderRef.out.ref = out
            appender.out.type = Console
            appender.out.name = out
            appender.out.layout.type = PatternLayout
            appender.out.layout.pattern = %d %p %c{1} %m%n
            """;
    private static final int DEFAULT_TASK_SLOTS = 2;
    private static final String C1_COMPILER_ONLY = "-XX:TieredStopAtLevel=1";

    /** Druid's server types. */
    public enum Node {
        /** Also the Overlord, and the host of the metadata store. */
        COORDINATOR("coordinator"),
        HISTORICAL("historical"),
        BROKER("broker"),
        ROUTER("router"),
        /** Runs tasks as threads. */
        INDEXER("indexer"),
        /** Runs each task in a new JVM. */
        MIDDLE_MANAGER("middleManager");

        private final String role;

        Node(String role) {
            this.role = role;
        }
    }

    private final TempDirectory tempDirectory = new TempDirectory("druid");
    private final Map<Node, Integer> ports = new EnumMap<>(Node.class);
    private final Map<Node, ChildJvm> jvms = new EnumMap<>(Node.class);
    private final int zooKeeperPort = PortAllocator.allocatePort();
    private final int metadataPort = PortAllocator.allocatePort();

    private final int taskSlots;

    private LocalDruid(List<Node> nodes, int taskSlots) {
        this.taskSlots = taskSlots;
        nodes.forEach(node -> ports.put(node, PortAllocator.allocatePort()));
    }

    /** Starts Druid 33.0.0 with an Indexer. */
    public static LocalDruid start() {
        return start(Node.INDEXER);
    }

    /** Starts Druid 33.0.0; {@code worker} is the Indexer or the MiddleManager. */
    public static LocalDruid start(Node worker) {
        return start(worker, DEFAULT_TASK_SLOTS);
    }

    /** Starts Druid 33.0.0 with a worker that runs up to {@code taskSlots} tasks at a time. */
    public static LocalDruid start(Node worker, int taskSlots) {
        return new LocalDruid(
                        List.of(
                                Node.COORDINATOR,
                                Node.HISTORICAL,
                                Node.BROKER,
                                Node.ROUTER,
                                worker),
                        taskSlots)
                .startNodes(tempDirectory -> ClasspathResolver.resolve("druid"));
    }

    /** Starts Druid 37.0.0 with an Indexer, and with neither SQL nor a router. */
    public static LocalDruid start37() {
        return new LocalDruid(
                        List.of(Node.COORDINATOR, Node.HISTORICAL, Node.BROKER, Node.INDEXER),
                        DEFAULT_TASK_SLOTS)
                .startNodes(Druid37Classpath::createClassPath);
    }

    /** The value for {@code url}. */
    public String getUrl() {
        return getAddress(ports.containsKey(Node.ROUTER) ? Node.ROUTER : Node.COORDINATOR);
    }

    public String getAddress(Node node) {
        return PortAllocator.LOOPBACK + ":" + getPort(node);
    }

    public int getPort(Node node) {
        return requireNonNull(ports.get(node), node + " is not part of this cluster.");
    }

    /** The value for {@code sink.deep-storage-path}. */
    public Path getDeepStoragePath() {
        return tempDirectory.resolve("deep-storage");
    }

    /** A value for {@code sink.staging-path}, which is deleted with the cluster. */
    public Path getStagingPath() {
        return tempDirectory.resolve("staging");
    }

    public DruidTestClient createClient() {
        return new DruidTestClient(getAddress(Node.COORDINATOR), getAddress(Node.BROKER));
    }

    /** The processes of Druid's servers, without those of a MiddleManager's tasks. */
    public List<ProcessHandle> getProcesses() {
        return jvms.values().stream().map(ChildJvm::getProcessHandle).toList();
    }

    /** Sends SIGKILL to {@code node}, and keeps its files. */
    public void kill(Node node) {
        requireNonNull(jvms.get(node)).kill();
    }

    /** Starts {@code node} unless it is running, and waits until it is ready. */
    public void restart(Node node) {
        requireNonNull(jvms.get(node))
                .start()
                .awaitLog("Successfully started lifecycle \\[module]");
    }

    @Override
    public void close() {
        tempDirectory.close();
    }

    private LocalDruid startNodes(Function<TempDirectory, List<Path>> classPathFactory) {
        try {
            List<Path> classPath = classPathFactory.apply(tempDirectory);
            startZooKeeper(classPath);
            for (Node node : ports.keySet()) {
                List<String> command = List.of("org.apache.druid.cli.Main", "server", node.role);
                ChildJvm jvm =
                        tempDirectory.createJvm(
                                node.role, classPath, createJvmOptions(node), command);
                jvms.put(node, jvm.withEnvironment("AWS_EC2_METADATA_DISABLED", "true").start());
            }
            ports.keySet().forEach(this::restart);
            DruidTestClient client = new DruidTestClient(getUrl(), getUrl());
            requireNonNull(jvms.get(Node.COORDINATOR))
                    .awaitCondition("a worker", () -> hasWorker(client));
            // By default, replaced segments stay marked as used for the first 15 minutes.
            createClient()
                    .post("/druid/coordinator/v1/config", "{\"millisToWaitBeforeDeleting\": 0}");
            return this;
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    private static boolean hasWorker(DruidTestClient client) {
        try {
            return !client.get("/druid/indexer/v1/workers").isEmpty();
        } catch (IllegalStateException _) {
            // No leader has been elected yet.
            return false;
        }
    }

    private void startZooKeeper(List<Path> classPath) {
        Path config =
                tempDirectory.writeFile(
                        "zookeeper/zoo.cfg",
                        """
                        tickTime=2000
                        dataDir=data
                        clientPort=%d
                        clientPortAddress=%s
                        admin.enableServer=false
                        forceSync=no
                        maxSessionTimeout=120000
                        """
                                .formatted(zooKeeperPort, PortAllocator.LOOPBACK));
        tempDirectory
                .createJvm(
                        "zookeeper",
                        classPath,
                        List.of("-Xmx128m", C1_COMPILER_ONLY),
                        List.of(
                                "org.apache.zookeeper.server.ZooKeeperServerMain",
                                config.toString()))
                .start();
    }

    private List<String> createJvmOptions(Node node) {
        List<String> options = new ArrayList<>(createCommonJvmOptions());
        options.addAll(
                switch (node) {
                    case COORDINATOR -> List.of("-Xmx1536m", C1_COMPILER_ONLY);
                    case HISTORICAL, BROKER -> List.of("-Xmx768m");
                    case ROUTER, MIDDLE_MANAGER -> List.of("-Xmx256m", C1_COMPILER_ONLY);
                    case INDEXER -> List.of("-Xmx2g");
                });
        String settings =
                formatCommonSettings()
                        + formatNodeSettings(node)
                        + "service=druid/"
                        + node.role
                        + "\nplaintextPort="
                        + getPort(node);
        settings.lines().forEach(line -> options.add("-Ddruid." + line));
        return options;
    }

    private List<String> createCommonJvmOptions() {
        List<String> options =
                new ArrayList<>(
                        List.of(
                                // Stops Druid's AWS module from querying EC2 metadata.
                                "-Daws.region=us-east-1",
                                "-Daws.disableEc2Metadata=true",
                                "-Dcom.amazonaws.sdk.disableEc2Metadata=true",
                                "-Duser.timezone=UTC",
                                "-XX:+UseParallelGC",
                                "-XX:MaxDirectMemorySize=512m",
                                "-Dlog4j.configurationFile="
                                        + tempDirectory.writeFile("log4j2.properties", LOG4J),
                                "-Djava.util.logging.manager=org.apache.logging.log4j.jul.LogManager",
                                "--add-opens=jdk.management/com.sun.management.internal=ALL-UNNAMED"));
        options.addAll(
                ChildJvm.createAddOpensOptions(
                        "java.nio",
                        "java.io",
                        "java.lang",
                        "sun.nio.ch",
                        "jdk.internal.ref",
                        "jdk.internal.misc"));
        return options;
    }

    private String formatCommonSettings() {
        return """
        host=%1$s
        bindOnHost=true
        extensions.loadList=[]
        emitter=noop
        zk.service.host=%1$s:%2$d
        server.http.numThreads=24
        global.http.eagerInitialization=false
        lookup.enableLookupSyncOnStartup=false
        metadata.storage.type=derby
        metadata.storage.connector.host=%1$s
        metadata.storage.connector.port=%3$d
        metadata.storage.connector.connectURI=jdbc:derby://%1$s:%3$d/%4$s;create=true
        storage.type=local
        storage.storageDirectory=%5$s
        indexer.logs.type=file
        indexer.logs.directory=%6$s
        selectors.indexing.serviceName=druid/overlord
        selectors.coordinator.serviceName=druid/coordinator
        processing.numThreads=2
        processing.numMergeBuffers=2
        processing.buffer.sizeBytes=32MiB
        """
                .formatted(
                        PortAllocator.LOOPBACK,
                        zooKeeperPort,
                        metadataPort,
                        tempDirectory.resolve("metadata"),
                        getDeepStoragePath(),
                        tempDirectory.resolve("task-logs"));
    }

    private String formatNodeSettings(Node node) {
        String worker =
                "worker.capacity="
                        + taskSlots
                        + "\nworker.ip="
                        + PortAllocator.LOOPBACK
                        + "\nworker.baseTaskDirs=[\""
                        + tempDirectory.resolve("tasks")
                        + "\"]\n";
        return switch (node) {
            // The short periods make published rows queryable within a second rather than minutes.
            // A task assigned to a killed worker blocks all others until taskAssignmentTimeout.
            case COORDINATOR ->
                    """
                    coordinator.asOverlord.enabled=true
                    coordinator.asOverlord.overlordService=druid/overlord
                    coordinator.startDelay=PT1S
                    coordinator.period=PT0.5S
                    manager.segments.pollDuration=PT0.5S
                    manager.rules.pollDuration=PT1S
                    indexer.queue.startDelay=PT0S
                    indexer.runner.type=httpRemote
                    indexer.runner.taskAssignmentTimeout=PT1M
                    indexer.storage.type=metadata
                    """;
            case HISTORICAL ->
                    "segmentCache.locations=[{\"path\":\"cache\",\"maxSize\":\"10g\"}]\n";
            case BROKER -> "broker.http.numConnections=8\nsql.planner.metadataRefreshPeriod=PT1S\n";
            case ROUTER ->
                    """
                    router.defaultBrokerServiceName=druid/broker
                    router.managementProxy.enabled=true
                    router.http.numMaxThreads=24
                    """;
            case INDEXER -> worker;
            case MIDDLE_MANAGER ->
                    worker
                            + Stream.concat(Stream.of("-Xmx1g"), createCommonJvmOptions().stream())
                                    .collect(
                                            Collectors.joining(
                                                    "\",\"",
                                                    "indexer.runner.javaOptsArray=[\"",
                                                    "\"]\n"))
                            + "indexer.runner.javaCommand="
                            + Path.of(System.getProperty("java.home"), "bin", "java")
                            + "\nindexer.runner.ports="
                            + Stream.generate(PortAllocator::allocatePort)
                                    .limit(2L * taskSlots)
                                    .toList()
                            + "\n";
        };
    }
}
