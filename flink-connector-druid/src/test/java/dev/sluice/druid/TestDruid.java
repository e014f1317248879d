package dev.sluice.druid;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.druid.sink.IngestionMode;
import dev.sluice.servers.Polling;
import dev.sluice.servers.PortAllocator;
import dev.sluice.servers.TempDirectory;
import dev.sluice.servers.druid.DruidTestClient;
import dev.sluice.servers.druid.LocalDruid;
import java.io.IOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The one Druid that all tests share, concurrently: each test has its own datasources, and none
 * stops a server or changes a cluster-wide setting. To use one that is running already, give its
 * router's port on this machine in {@code -Ddruid.port} and its deep storage in {@code
 * -Ddruid.deep-storage}.
 */
public final class TestDruid {
    public static final long NOON = Instant.parse("2024-03-06T12:00:00Z").toEpochMilli();
    public static final long DAY = Duration.ofDays(1).toMillis();

    /** Enough for the tests that run concurrently; see junit-platform.properties. */
    private static final int TASK_SLOTS = 12;

    public static final int PORT;
    public static final Path DEEP_STORAGE;

    static {
        if (Integer.getInteger("druid.port") == null) {
            LocalDruid druid = LocalDruid.start(LocalDruid.Node.INDEXER, TASK_SLOTS);
            PORT = druid.getPort(LocalDruid.Node.ROUTER);
            DEEP_STORAGE = druid.getDeepStoragePath();
        } else {
            PORT = Integer.getInteger("druid.port");
            DEEP_STORAGE = Path.of(System.getProperty("druid.deep-storage"));
        }
    }

    public static final String URL = PortAllocator.LOOPBACK + ":" + PORT;
    public static final DruidTestClient API = new DruidTestClient(URL, URL);

    private static final TempDirectory TEMP_DIRECTORY = new TempDirectory("druid-test");

    private TestDruid() {}

    public static String createUniqueName() {
        return "t" + UUID.randomUUID().toString().substring(0, 8);
    }

    public static Path createDirectoryPath() {
        return TEMP_DIRECTORY.resolve(createUniqueName() + " 100%");
    }

    /** Returns a table's options. {@code extraOptions} alternates keys and values. */
    public static Map<String, String> createOptions(
            IngestionMode ingestionMode, String datasource, String... extraOptions) {
        Map<String, String> options =
                new TreeMap<>(Map.of("url", URL, "datasource", datasource, "time-column", "ts"));
        if (ingestionMode == IngestionMode.STAGED) {
            options.put("sink.staging-path", createDirectoryPath().toString());
        } else if (ingestionMode == IngestionMode.SEGMENTS) {
            options.put("sink.deep-storage-path", DEEP_STORAGE.toString());
        }
        for (int i = 0; i < extraOptions.length; i += 2) {
            options.put(extraOptions[i], extraOptions[i + 1]);
        }
        return options;
    }

    public static String formatWithClause(Map<String, String> options) {
        return options.entrySet().stream()
                .map(option -> "'" + option.getKey() + "'='" + option.getValue() + "'")
                .collect(Collectors.joining(", ", "WITH ('connector'='druid', ", ")"));
    }

    /** A sink of numbers, which become the column {@code id} of rows just after noon. */
    public static DruidSink<Long> createIdSink(Map<String, String> options) {
        DruidSinkBuilder<Long> builder =
                DruidSink.<Long>builder()
                        .column("ts", long.class, id -> NOON + id)
                        .column("id", long.class, id -> id);
        options.forEach(builder::option);
        return builder.build();
    }

    /** Returns the currently queryable rows as JSON arrays. */
    public static List<JsonNode> scanRows(String datasource, String... columns) {
        String fields =
                "'resultFormat':'compactedList','columns':['" + String.join("','", columns) + "']";
        List<JsonNode> rows = new ArrayList<>();
        API.queryNative(datasource, "scan", fields)
                .forEach(batch -> batch.path("events").forEach(rows::add));
        return rows;
    }

    public static void assertContainsIdsOnce(String datasource, long count) {
        assertThat(
                        scanRows(datasource, "id").stream()
                                .map(row -> row.get(0).asLong())
                                .sorted()
                                .toList())
                .isEqualTo(LongStream.range(0, count).boxed().toList());
    }

    /** Waits until queries see every published segment and no other. */
    public static void awaitLoaded(String datasource) {
        Polling.await("the segments of " + datasource, Duration.ofMinutes(2))
                .until(() -> {
                    JsonNode served =
                            API.queryNative(
                                    datasource,
                                    "segmentMetadata",
                                    "'analysisTypes':[],'toInclude':{'type':'none'}");
                    return new HashSet<>(served.findValuesAsText("id"))
                            .equals(
                                    new HashSet<>(
                                            API.getSegments(datasource)
                                                    .findValuesAsText("identifier")));
                });
    }

    public static List<Path> listFiles(Path directory) throws IOException {
        try (Stream<Path> files = Files.walk(directory)) {
            return files.filter(Files::isRegularFile).toList();
        }
    }
}
