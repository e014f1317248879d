package dev.sluice.obhbase.source;

import static java.util.Objects.requireNonNull;

import dev.sluice.common.source.reader.Page;
import dev.sluice.common.source.reader.SplitScanner;
import dev.sluice.obhbase.client.FamilyProjection;
import dev.sluice.obhbase.client.KeyRange;
import dev.sluice.obhbase.client.ObHBaseClient;
import dev.sluice.obhbase.client.ObHBaseClient.ResultIterator;
import dev.sluice.obhbase.client.RowKey;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.flink.annotation.Internal;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.client.Result;
import org.jspecify.annotations.Nullable;

/** Reads splits, and assumes key order only if the server guarantees it. */
@Internal
public final class KeyRangeSplitScanner implements SplitScanner<KeyRangeSplit> {
    private static final long MAX_PAGE_BYTES = 4L << 20;

    private final ObHBaseClient client;
    private final ObHBaseSourceConfig config;
    private final List<FamilyProjection> families;

    private @Nullable KeyRangeSplit split;
    private ResultIterator results = () -> null;

    /** The index of the split's family, or -1 if all are scanned at once. */
    private int familyIndex;

    public KeyRangeSplitScanner(ObHBaseSourceConfig config) {
        this.client = new ObHBaseClient(config.getConnectionFactory(), config.getTable());
        this.config = config;
        this.families = config.converter.getFamilyProjections();
    }

    @Override
    public void open(KeyRangeSplit newSplit) throws IOException {
        split = newSplit;
        familyIndex =
                families.stream()
                        .map(FamilyProjection::getFamily)
                        .collect(Collectors.toList())
                        .indexOf(newSplit.family);
        if (familyIndex < 0 && !newSplit.family.equals(KeyRangeSplit.ALL_FAMILIES)) {
            throw new IOException(
                    "The restored scan was reading the family '"
                            + newSplit.family
                            + "', which this job does not read.");
        }
        if (newSplit.ordered && !newSplit.getLastKey().equals(KeyRangeSplit.START)) {
            byte[] start = KeyRange.getSuccessor(newSplit.getLastKey().getBytes());
            results = scan(new KeyRange(start, newSplit.range.getStop()));
        } else {
            results = scanPastLastKeys(newSplit);
        }
    }

    @Override
    public @Nullable Page<KeyRangeSplit> fetchPage() throws IOException {
        while (true) {
            Map<RowKey, List<Cell>> rows = new LinkedHashMap<>();
            long bytes = 0;
            while (rows.size() < config.fetchSize && bytes < MAX_PAGE_BYTES) {
                Result row = results.next();
                if (row == null) {
                    results = () -> null;
                    break;
                }
                rows.put(new RowKey(row.getRow()), row.listCells());
                bytes += computeSize(row.listCells());
            }
            if (rows.isEmpty()) {
                return null;
            }
            if (familyIndex >= 0) {
                joinOtherFamilies(rows);
            }
            if (!rows.isEmpty()) {
                Page<KeyRangeSplit> page = createPage(requireNonNull(split), rows);
                split = page.getRemainingSplit(page.getRowCount());
                return page;
            }
        }
    }

    @Override
    public void close() throws IOException {
        client.close();
    }

    private ResultIterator scan(KeyRange range) throws IOException {
        if (range.isEmpty()) {
            return () -> null;
        }
        return client.scan(
                familyIndex < 0 ? families : List.of(families.get(familyIndex)),
                range,
                config.fetchSize);
    }

    /**
     * Hash partitions are returned in a fixed order, so all rows up to the newest surviving last
     * key have been emitted. If the very last key was deleted, finding that key costs an extra
     * scan.
     */
    private ResultIterator scanPastLastKeys(KeyRangeSplit resumed) throws IOException {
        List<RowKey> candidates = resumed.lastKeys;
        while (!candidates.isEmpty()) {
            ResultIterator iterator = scan(resumed.range);
            int newestIndex = candidates.indexOf(KeyRangeSplit.START);
            Result row;
            while (newestIndex < candidates.size() - 1 && (row = iterator.next()) != null) {
                newestIndex =
                        Math.max(newestIndex, candidates.lastIndexOf(new RowKey(row.getRow())));
            }
            if (newestIndex == candidates.size() - 1) {
                return iterator;
            }
            candidates = candidates.subList(0, newestIndex + 1);
        }
        throw new IOException(
                String.format(
                        "Cannot resume %s: its last rows, up to '%s', have been deleted, and"
                                + " the server guarantees no key order. Restart the job without state.",
                        resumed, resumed.getLastKey()));
    }

    /** Drops rows that belong to an earlier family's split, and adds cells of later families. */
    private void joinOtherFamilies(Map<RowKey, List<Cell>> rows) throws IOException {
        for (FamilyProjection earlier : families.subList(0, familyIndex)) {
            rows.keySet().removeAll(client.getRows(earlier, rows.keySet()).keySet());
        }
        client.addCells(families.subList(familyIndex + 1, families.size()), rows);
    }

    private static long computeSize(List<Cell> cells) {
        long bytes = 0;
        for (Cell cell : cells) {
            bytes +=
                    cell.getRowLength()
                            + cell.getQualifierLength()
                            + Long.BYTES
                            + cell.getValueLength();
        }
        return bytes;
    }

    private Page<KeyRangeSplit> createPage(KeyRangeSplit pageStart, Map<RowKey, List<Cell>> rows) {
        List<RowKey> keys = new ArrayList<>(rows.keySet());
        List<List<Cell>> cells = new ArrayList<>(rows.values());
        return new Page<>(
                keys.size(),
                cells.stream().mapToLong(KeyRangeSplitScanner::computeSize).sum(),
                index -> config.converter.toRowData(keys.get(index), cells.get(index)),
                rowCount -> pageStart.withEmittedKeys(keys.subList(0, rowCount)));
    }
}
