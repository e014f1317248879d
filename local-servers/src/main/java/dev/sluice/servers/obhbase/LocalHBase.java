package dev.sluice.servers.obhbase;

import dev.sluice.servers.ChildJvm;
import dev.sluice.servers.ClasspathResolver;
import dev.sluice.servers.PortAllocator;
import dev.sluice.servers.TempDirectory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A real standalone HBase 2.5.13 on loopback, with its files in a temporary directory. */
public final class LocalHBase implements AutoCloseable {
    private static final String LOG4J =
            """
            log4j.rootLogger = INFO, out
            log4j.appender.out = org.apache.log4j.ConsoleAppender
            log4j.appender.out.layout = org.apache.log4j.PatternLayout
            log4j.appender.out.layout.ConversionPattern = %d %p %c{1} %m%n
            """;

    private final TempDirectory tempDirectory = new TempDirectory("hbase");
    private final int zooKeeperPort = PortAllocator.allocatePort();

    private LocalHBase() {}

    public static LocalHBase start() {
        LocalHBase server = new LocalHBase();
        try {
            server.startProcess();
            return server;
        } catch (RuntimeException e) {
            server.close();
            throw e;
        }
    }

    /** Returns the settings with which an HBase client finds this server. */
    public Map<String, String> getClientSettings() {
        return Map.of(
                "hbase.zookeeper.quorum",
                PortAllocator.LOOPBACK,
                "hbase.zookeeper.property.clientPort",
                String.valueOf(zooKeeperPort));
    }

    @Override
    public void close() {
        tempDirectory.close();
    }

    private void startProcess() {
        Map<String, String> settings = new TreeMap<>(getClientSettings());
        settings.put("hbase.tmp.dir", tempDirectory.resolve("data").toString());
        settings.put("hbase.unsafe.stream.capability.enforce", "false");
        settings.put("hbase.wal.provider", "filesystem");
        settings.put("hbase.master.hostname", "localhost");
        settings.put("hbase.unsafe.regionserver.hostname", "localhost");
        settings.put("hbase.localcluster.assign.random.ports", "true");
        for (String role : List.of("master", "regionserver")) {
            settings.put("hbase." + role + ".ipc.address", PortAllocator.LOOPBACK);
            settings.put("hbase." + role + ".info.port", "-1");
        }
        settings.put("hbase.master.wait.on.regionservers.maxtostart", "1");
        tempDirectory.writeFile(
                "conf/hbase-site.xml",
                settings.entrySet().stream()
                        .map(setting ->
                                "<property><name>%s</name><value>%s</value></property>"
                                        .formatted(setting.getKey(), setting.getValue()))
                        .collect(Collectors.joining("\n", "<configuration>", "</configuration>")));
        tempDirectory.writeFile("conf/log4j.properties", LOG4J);

        List<Path> classPath = new ArrayList<>(List.of(tempDirectory.resolve("conf")));
        classPath.addAll(ClasspathResolver.resolve("hbase"));
        List<String> options = new ArrayList<>(List.of("-Xmx1g", "-XX:TieredStopAtLevel=1"));
        options.addAll(
                ChildJvm.createAddOpensOptions(
                        "java.lang", "java.nio", "sun.nio.ch", "jdk.internal.misc"));
        tempDirectory
                .createJvm(
                        "server",
                        classPath,
                        options,
                        List.of("org.apache.hadoop.hbase.master.HMaster", "start"))
                .start()
                .awaitLog("Master has completed initialization");
    }
}
