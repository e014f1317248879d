package dev.sluice.obhbase.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.common.config.InvalidOptionException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** The columns that are stored in one column family. */
@Internal
public final class ColumnFamily implements Serializable {
    private static final long serialVersionUID = 1L;

    private final String name;
    private final byte[] bytes;

    /** Sorted by qualifier. */
    private final CellColumn[] cells;

    private final @Nullable MapColumn map;

    public ColumnFamily(String name, List<CellColumn> cells, @Nullable MapColumn map) {
        // The client joins a family to a table's name with $, and to a qualifier with a dot.
        if (!name.matches("[^$.:\\s\\p{Cntrl}]+") || name.getBytes(UTF_8).length > Byte.MAX_VALUE) {
            throw new InvalidOptionException(
                    "'"
                            + name
                            + "' cannot be a column family. A family's name has 1 to 127 bytes,"
                            + " and no '$', '.', ':' or space.");
        }
        this.name = name;
        this.bytes = name.getBytes(UTF_8);
        this.cells = cells.toArray(new CellColumn[0]);
        this.map = map;
        Arrays.sort(
                this.cells,
                Comparator.comparing(CellColumn::getQualifier, Arrays::compareUnsigned));
        for (int i = 1; i < this.cells.length; i++) {
            if (Arrays.equals(this.cells[i - 1].getQualifier(), this.cells[i].getQualifier())) {
                throw new InvalidOptionException(
                        String.format(
                                "The columns '%s' and '%s' are the same cell of the family '%s'. Keep one.",
                                this.cells[i - 1].getColumn().getName(),
                                this.cells[i].getColumn().getName(),
                                name));
            }
        }
    }

    public @Nullable MapColumn getMap() {
        return map;
    }

    public String getName() {
        return name;
    }

    public CellColumn[] getCells() {
        return cells;
    }

    public byte[] getBytes() {
        return bytes;
    }

    /** Returns a copy with only the columns whose index matches {@code columns}. */
    public ColumnFamily retainColumns(IntPredicate columns) {
        return new ColumnFamily(
                name,
                Arrays.stream(cells)
                        .filter(cell -> columns.test(cell.getTopIndex()))
                        .collect(Collectors.toList()),
                map != null && columns.test(map.getIndex()) ? map : null);
    }

    public boolean isEmpty() {
        return cells.length == 0 && map == null;
    }

    public List<byte[]> getQualifiers() {
        return Arrays.stream(cells).map(CellColumn::getQualifier).collect(Collectors.toList());
    }

    public @Nullable CellColumn findCell(byte[] qualifier, int offset, int length) {
        int low = 0;
        int high = cells.length - 1;
        while (low <= high) {
            int middle = (low + high) >>> 1;
            byte[] candidate = cells[middle].getQualifier();
            int order =
                    Arrays.compareUnsigned(
                            candidate, 0, candidate.length, qualifier, offset, offset + length);
            if (order == 0) {
                return cells[middle];
            } else if (order < 0) {
                low = middle + 1;
            } else {
                high = middle - 1;
            }
        }
        return null;
    }
}
