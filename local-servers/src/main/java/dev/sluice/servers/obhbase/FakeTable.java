package dev.sluice.servers.obhbase;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An HBase table as OceanBase stores it: a table of (K, Q, T, V) for each family. A delete removes
 * cells permanently, and leaves no tombstone.
 */
public final class FakeTable {
    private static final Comparator<Cell> NEWEST_FIRST =
            Comparator.comparing(Cell::family)
                    .thenComparing(Cell::qualifier, Arrays::compareUnsigned)
                    .thenComparing(Cell::version, Comparator.reverseOrder());

    private final Set<String> families = ConcurrentHashMap.newKeySet();
    private final NavigableMap<byte[], NavigableSet<Cell>> rows =
            new TreeMap<>(Arrays::compareUnsigned);
    private volatile int maxValueLength = 1024 * 1024;
    private volatile int hashPartitions = 1;
    private volatile List<String> rangeBounds = List.of();
    private volatile boolean grouped;

    FakeTable(Set<String> families) {
        this.families.addAll(families);
    }

    /** The length of the column V. */
    public FakeTable withMaxValueLength(int bytes) {
        maxValueLength = bytes;
        return this;
    }

    /** As PARTITION BY KEY(K): a scan returns one partition after the other. */
    public FakeTable withHashPartitions(int count) {
        hashPartitions = count;
        return this;
    }

    /** As PARTITION BY RANGE COLUMNS(K), with a last partition up to MAXVALUE. */
    public FakeTable withRangePartitions(String... upperBounds) {
        rangeBounds = List.of(upperBounds);
        return this;
    }

    /** Puts the families in a TABLEGROUP of the table's name. */
    public FakeTable inTableGroup() {
        grouped = true;
        return this;
    }

    public synchronized int getRowCount() {
        return rows.size();
    }

    void addFamily(String family) {
        families.add(family);
    }

    boolean hasFamily(String family) {
        return families.contains(family);
    }

    boolean isGrouped() {
        return grouped;
    }

    int getPartition(byte[] key) {
        return Math.floorMod(Arrays.hashCode(key), hashPartitions);
    }

    /** Each partition's upper bound as the region locator reports it: empty for a hash. */
    List<String> getUpperBounds() {
        return rangeBounds.isEmpty()
                ? Collections.nCopies(hashPartitions, "")
                : Stream.concat(rangeBounds.stream(), Stream.of("MAXVALUE")).toList();
    }

    /** Stores all cells or none. */
    synchronized void put(List<Cell> cells) {
        if (cells.stream().anyMatch(cell -> cell.value().length > maxValueLength)) {
            throw ObError.DATA_TOO_LONG.toException();
        }
        for (Cell cell : cells) {
            Set<Cell> row = rows.computeIfAbsent(cell.key(), key -> new TreeSet<>(NEWEST_FIRST));
            row.remove(cell);
            row.add(cell);
        }
    }

    synchronized void delete(@Nullable String family, Query query) {
        for (List<Cell> row : select(family, query)) {
            rows.computeIfPresent(
                    row.getFirst().key(),
                    (key, cells) -> {
                        row.forEach(cells::remove);
                        return cells.isEmpty() ? null : cells;
                    });
        }
    }

    /** The rows that have a matching cell, in one family or, for null, in any. */
    synchronized List<List<Cell>> select(@Nullable String family, Query query) {
        NavigableMap<byte[], NavigableSet<Cell>> range =
                query.from == null ? rows : rows.tailMap(query.from, query.fromIncluded);
        long now = System.currentTimeMillis();
        List<List<Cell>> selected = new ArrayList<>();
        for (Map.Entry<byte[], NavigableSet<Cell>> row : range.entrySet()) {
            if (query.to != null
                    && Arrays.compareUnsigned(row.getKey(), query.to)
                            >= (query.toIncluded ? 1 : 0)) {
                break;
            }
            List<Cell> cells = new ArrayList<>();
            for (Cell cell : row.getValue()) {
                if ((family == null || family.equals(cell.family()))
                        && query.matches(cell)
                        && !cell.isExpired(now)
                        && !hasAllVersions(cells, cell, query.maxVersions)) {
                    cells.add(cell);
                }
            }
            if (!cells.isEmpty()) {
                selected.add(cells);
            }
        }
        selected.sort(Comparator.comparingInt(row -> getPartition(row.getFirst().key())));
        return selected;
    }

    private static boolean hasAllVersions(List<Cell> selected, Cell next, int maxVersions) {
        if (selected.size() < maxVersions) {
            return false;
        }
        Cell first = selected.get(selected.size() - maxVersions);
        return first.family().equals(next.family())
                && Arrays.equals(first.qualifier(), next.qualifier());
    }
}
