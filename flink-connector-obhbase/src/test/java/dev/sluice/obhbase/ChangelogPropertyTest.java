package dev.sluice.obhbase;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.common.testing.SqlRunner;
import dev.sluice.servers.obhbase.InjectedFault;
import dev.sluice.servers.obhbase.ObError;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.types.RowKind;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares random changelogs with a model, under random faults, batch sizes and parallelism. */
class ChangelogPropertyTest {
    private static final List<String> CELLS = List.of("f:a", "f:b", "g:c");
    private static final int ROW_COUNT = 400;

    /** A change to one key. {@code values} correspond to {@link #CELLS}. */
    public static final class Change {
        public RowKind kind;
        public String key;
        public long version;
        public String[] values;
        public String mapKey;
    }

    @ParameterizedTest
    @ValueSource(strings = {"4.2.1", "4.2.5.4", "4.3.5.3", "4.4.1"})
    void testFinalTableEqualsModel(String release) throws Exception {
        try (FakeBackend backend = new FakeBackend(release)) {
            for (int round = 0; round < 6; round++) {
                long seed = 31L * release.hashCode() + round;
                checkChangelog(backend, NullMode.values()[round % 3], round >= 3, seed);
            }
        }
    }

    private static void checkChangelog(
            FakeBackend backend, NullMode nullMode, boolean versioned, long seed) throws Exception {
        Random random = new Random(seed);
        backend.createTable("t", "f", "g", "m");
        List<Change> changes =
                Stream.generate(() -> createRandomChange(random)).limit(ROW_COUNT).toList();
        ObHBaseSinkBuilder<Change> sink =
                backend.configureConnection(ObHBaseSink.<Change>builder())
                        .table("t")
                        .rowKey("{key}")
                        .column("key", String.class, change -> change.key)
                        .column(
                                "m",
                                DataTypes.MAP(DataTypes.STRING(), DataTypes.STRING()),
                                change -> Map.of(change.mapKey, "v" + change.version))
                        .changelog(change -> change.kind)
                        .nullMode(nullMode)
                        .concurrency(1 + random.nextInt(4))
                        .bufferFlushMaxRows(List.of(2, 7, 50, ROW_COUNT).get(random.nextInt(4)))
                        .maxRetries(1_000)
                        .option("sink.retry.max-backoff", "1 ms");
        for (int i = 0; i < CELLS.size(); i++) {
            int cell = i;
            sink.column(CELLS.get(i), String.class, change -> change.values[cell]);
        }
        if (versioned) {
            sink.column("version", Long.class, change -> change.version).versionColumn("version");
        }
        int parallelism = 1 + random.nextInt(3);
        // Faults are limited, or a batch of many requests on an old release might never succeed.
        AtomicInteger requests = new AtomicInteger();
        backend.server.injectFaults(() ->
                requests.incrementAndGet() > 1_000
                        ? InjectedFault.NONE
                        : createRandomFault(random));

        StreamExecutionEnvironment environment = new SqlRunner().getStreamEnvironment();
        environment.fromData(changes).sinkTo(sink.build()).setParallelism(parallelism);
        environment.execute();

        backend.server.injectFaults(() -> InjectedFault.NONE);
        assertThat(readStoredCells(backend, versioned))
                .as("seed %d, %s, versioned: %s", seed, nullMode, versioned)
                .isNotEmpty()
                .isEqualTo(computeExpectedCells(changes, nullMode, versioned));
    }

    private static Change createRandomChange(Random random) {
        Change change = new Change();
        change.kind = random.nextInt(12) == 0 ? RowKind.DELETE : RowKind.UPDATE_AFTER;
        change.key = "k" + random.nextInt(25);
        change.version = random.nextInt(6);
        change.values = new String[CELLS.size()];
        Arrays.setAll(
                change.values, i -> random.nextInt(3) == 0 ? null : "v" + random.nextInt(1_000));
        change.mapKey = "q" + random.nextInt(3);
        return change;
    }

    private static InjectedFault createRandomFault(Random random) {
        return switch (random.nextInt(40)) {
            case 0 -> new InjectedFault(InjectedFault.Kind.REJECT, ObError.NOT_MASTER);
            case 1 ->
                    new InjectedFault(
                            InjectedFault.Kind.REJECT_IN_BODY, ObError.TENANT_OUT_OF_MEMORY);
            case 2 -> new InjectedFault(InjectedFault.Kind.FAIL_AFTER_RUNNING, ObError.TIMEOUT);
            default -> InjectedFault.NONE;
        };
    }

    /** The values by version, of each "key family:qualifier". The server's time counts as 0. */
    private static Map<String, NavigableMap<Long, String>> computeExpectedCells(
            List<Change> changes, NullMode nullMode, boolean versioned) {
        Map<String, NavigableMap<Long, String>> cells = new TreeMap<>();
        for (Change change : changes) {
            if (change.kind == RowKind.DELETE) {
                cells.keySet().removeIf(name -> name.startsWith(change.key + " "));
                continue;
            }
            long version = versioned ? change.version : 0;
            cells.forEach((name, versions) -> {
                if (nullMode == NullMode.DELETE && name.startsWith(change.key + " m:")) {
                    versions.headMap(version, true).clear();
                }
            });
            cells.computeIfAbsent(change.key + " m:" + change.mapKey, name -> new TreeMap<>())
                    .put(version, "v" + change.version);
            for (int i = 0; i < CELLS.size(); i++) {
                NavigableMap<Long, String> versions =
                        cells.computeIfAbsent(
                                change.key + " " + CELLS.get(i), name -> new TreeMap<>());
                if (change.values[i] != null || nullMode == NullMode.EMPTY) {
                    versions.put(version, Objects.toString(change.values[i], ""));
                } else if (nullMode == NullMode.DELETE) {
                    versions.headMap(version, true).clear();
                }
            }
        }
        cells.values().removeIf(Map::isEmpty);
        return cells;
    }

    private static Map<String, NavigableMap<Long, String>> readStoredCells(
            FakeBackend backend, boolean versioned) throws Exception {
        Map<String, NavigableMap<Long, String>> cells = new TreeMap<>();
        for (String family : List.of("f", "g", "m")) {
            for (Cell cell : backend.readCells("t", family)) {
                String name =
                        Bytes.toString(CellUtil.cloneRow(cell))
                                + " "
                                + family
                                + ":"
                                + Bytes.toString(CellUtil.cloneQualifier(cell));
                cells.computeIfAbsent(name, key -> new TreeMap<>())
                        .putIfAbsent(
                                versioned ? cell.getTimestamp() : 0,
                                Bytes.toString(CellUtil.cloneValue(cell)));
            }
        }
        return cells;
    }
}
