package dev.sluice.obhbase;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.common.source.reader.Page;
import dev.sluice.common.source.reader.SplitScanner;
import dev.sluice.obhbase.client.ObHBaseClient;
import dev.sluice.obhbase.source.KeyRangeSplit;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.hadoop.hbase.client.Delete;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Resuming a scan of hash partitions, after the rows at which it stopped have been deleted. */
class ResumeTest {
    private static final List<String> KEYS =
            IntStream.range(0, 300).mapToObj("k%03d"::formatted).toList();
    @AutoClose private static FakeBackend backend = new FakeBackend("4.3.5.3");

    private final List<String> emitted = new ArrayList<>();
    private ObHBaseSource<String> source;
    private KeyRangeSplit split;

    @BeforeEach
    void populateTableAndDiscoverSplit() throws Exception {
        backend.server.createTable("t", "f").withHashPartitions(7);
        backend.putCells("t", KEYS.stream().map(key -> key + " f:x x").toArray(String[]::new));
        source =
                backend.configureConnection(ObHBaseSource.builder())
                        .table("t")
                        .rowKey("{k}")
                        .column("k", String.class)
                        .column("f:x", String.class)
                        .fetchSize(20)
                        .build(row -> row.get("k", String.class), Types.STRING);
        split = source.createSplitDiscoverer().discoverSplits("", 1).getSplits().get(0);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5})
    void testEachRowIsEmittedOnce(long seed) throws IOException {
        Random random = new Random(seed);
        int rowCount;
        do {
            rowCount = readRows(20 + random.nextInt(60));
            deleteLastRows(Math.min(rowCount, random.nextInt(20)));
        } while (rowCount > 0);

        assertThat(emitted).containsExactlyInAnyOrderElementsOf(KEYS);
    }

    @ParameterizedTest
    @ValueSource(ints = {99, 201})
    void testResumeAfterDeletionOfLast99EmittedRows(int rowCount) throws IOException {
        readRows(rowCount);
        deleteLastRows(99);
        readRows(KEYS.size());

        assertThat(emitted).containsExactlyInAnyOrderElementsOf(KEYS);
    }

    @Test
    void testResumeFailsWithoutDuplicatesIfAllLastKeysAreDeleted() throws IOException {
        readRows(150);
        deleteLastRows(100);

        assertThatThrownBy(() -> readRows(1))
                .hasMessageContaining("up to '%s', have been deleted", emitted.get(149));
        assertThat(emitted).hasSize(150);
    }

    /** Resumes the split with a new scanner, and returns the number of rows read. */
    private int readRows(int limit) throws IOException {
        int rowCount = 0;
        try (SplitScanner<KeyRangeSplit> scanner = source.createSplitScanner()) {
            scanner.open(split);
            Page<KeyRangeSplit> page;
            while (rowCount < limit && (page = scanner.fetchPage()) != null) {
                for (int i = 0; i < page.getRowCount() && rowCount < limit; i++, rowCount++) {
                    emitted.add(page.getRow(i).getString(0).toString());
                    split = page.getRemainingSplit(i + 1);
                }
            }
        }
        return rowCount;
    }

    private void deleteLastRows(int rowCount) throws IOException {
        List<Delete> deletes =
                emitted.subList(emitted.size() - rowCount, emitted.size()).stream()
                        .map(key -> new Delete(key.getBytes(UTF_8)).addFamily(new byte[] {'f'}))
                        .toList();
        try (ObHBaseClient client = new ObHBaseClient(backend.getConnectionFactory(), "t")) {
            client.write("f", deletes);
        }
    }
}
