package dev.sluice.servers.iotdb;

import dev.sluice.servers.ChildJvm;
import dev.sluice.servers.ClasspathResolver;
import dev.sluice.servers.PortAllocator;
import dev.sluice.servers.TempDirectory;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** A real IoTDB 2.0.12 on loopback: one ConfigNode and one or three DataNodes. */
public final class LocalIoTDB implements AutoCloseable {
    public static final String USERNAME = "root";
    public static final String PASSWORD = "root";

    private static final String LOGBACK =
            """
            <configuration>
              <appender name="out" class="ch.qos.logback.core.ConsoleAppender">
                <encoder><pattern>%d %level %logger{20} %msg%n</pattern></encoder>
              </appender>
              <root level="INFO"><appender-ref ref="out"/></root>
            </configuration>
            """;

    private final TempDirectory tempDirectory = new TempDirectory("iotdb");
    private final List<ChildJvm> dataNodes = new ArrayList<>();
    private final List<Integer> ports = new ArrayList<>();

    private LocalIoTDB() {}

    /** Starts one DataNode. Settings are lines of iotdb-system.properties. */
    public static LocalIoTDB start(String... settings) {
        return start(1, List.of("-Xmx3g"), List.of(settings));
    }

    /** Starts three DataNodes, with three replicas of the schema and two of the data. */
    public static LocalIoTDB startCluster() {
        return start(
                3,
                List.of("-Xmx1536m", "-XX:TieredStopAtLevel=1"),
                List.of("schema_replication_factor=3", "data_replication_factor=2"));
    }

    private static LocalIoTDB start(
            int nodeCount, List<String> dataNodeOptions, List<String> settings) {
        LocalIoTDB server = new LocalIoTDB();
        try {
            server.startNodes(nodeCount, dataNodeOptions, settings);
            return server;
        } catch (RuntimeException e) {
            server.close();
            throw e;
        }
    }

    /** The value for {@code node-urls}. */
    public String getNodeUrls() {
        return ports.stream()
                .map(port -> PortAllocator.LOOPBACK + ":" + port)
                .collect(Collectors.joining(","));
    }

    public int getPort(int nodeIndex) {
        return ports.get(nodeIndex);
    }

    public ChildJvm getDataNode(int nodeIndex) {
        return dataNodes.get(nodeIndex);
    }

    /** Sends SIGKILL to the DataNode at {@code nodeIndex}, and keeps its files. */
    public void kill(int nodeIndex) {
        dataNodes.get(nodeIndex).kill();
    }

    /**
     * Starts the DataNode at {@code nodeIndex} unless it is running, and waits until it is ready.
     */
    public void restart(int nodeIndex) {
        dataNodes.get(nodeIndex).start().awaitLog("Congratulations");
    }

    @Override
    public void close() {
        tempDirectory.close();
    }

    private void startNodes(int nodeCount, List<String> dataNodeOptions, List<String> settings) {
        int seedPort = PortAllocator.allocatePort();
        List<String> commonSettings =
                new ArrayList<>(
                        List.of(
                                "cn_seed_config_node=" + PortAllocator.LOOPBACK + ":" + seedPort,
                                "dn_seed_config_node=" + PortAllocator.LOOPBACK + ":" + seedPort,
                                "cn_internal_address=" + PortAllocator.LOOPBACK,
                                "dn_internal_address=" + PortAllocator.LOOPBACK,
                                "dn_rpc_address=" + PortAllocator.LOOPBACK,
                                "cn_internal_port=" + seedPort,
                                "cn_consensus_port=" + PortAllocator.allocatePort(),
                                "dn_join_cluster_retry_interval_ms=500",
                                "cn_metric_reporter_list=",
                                "dn_metric_reporter_list=",
                                "enable_rest_service=false",
                                "enable_mqtt_service=false",
                                "disk_space_warning_threshold=0.001"));
        commonSettings.addAll(settings);
        createNodeJvm(
                        "config",
                        "org.apache.iotdb.confignode.service.ConfigNode",
                        List.of("-Xmx512m", "-XX:TieredStopAtLevel=1"),
                        commonSettings)
                .start()
                .awaitLog("has successfully (re)?started");
        for (int i = 0; i < nodeCount; i++) {
            ports.add(PortAllocator.allocatePort());
            List<String> nodeSettings = new ArrayList<>(commonSettings);
            nodeSettings.add("dn_rpc_port=" + ports.get(i));
            for (String port :
                    List.of(
                            "internal",
                            "mpp_data_exchange",
                            "schema_region_consensus",
                            "data_region_consensus")) {
                nodeSettings.add("dn_" + port + "_port=" + PortAllocator.allocatePort());
            }
            dataNodes.add(
                    createNodeJvm(
                                    "data-" + i,
                                    "org.apache.iotdb.db.service.DataNode",
                                    dataNodeOptions,
                                    nodeSettings)
                            .start());
        }
        for (int i = 0; i < nodeCount; i++) {
            restart(i);
        }
    }

    private ChildJvm createNodeJvm(
            String name, String mainClass, List<String> jvmOptions, List<String> settings) {
        tempDirectory.writeFile(
                name + "/conf/iotdb-system.properties", String.join("\n", settings));
        List<String> options = new ArrayList<>(jvmOptions);
        options.add("-XX:MaxDirectMemorySize=3g");
        options.add(
                "-Dlogback.configurationFile="
                        + tempDirectory.writeFile(name + "/conf/logback.xml", LOGBACK));
        options.addAll(
                ChildJvm.createAddOpensOptions(
                        "java.lang",
                        "java.util",
                        "java.util.concurrent",
                        "java.nio",
                        "java.io",
                        "java.net",
                        "sun.nio.ch"));
        for (String prefix : List.of("CONFIGNODE", "IOTDB", "IOTDB_DATA", "TSFILE")) {
            options.add("-D" + prefix + "_HOME=" + tempDirectory.resolve(name));
            options.add("-D" + prefix + "_CONF=" + tempDirectory.resolve(name + "/conf"));
        }
        return tempDirectory.createJvm(
                name, ClasspathResolver.resolve("iotdb"), options, List.of(mainClass, "-s"));
    }
}
