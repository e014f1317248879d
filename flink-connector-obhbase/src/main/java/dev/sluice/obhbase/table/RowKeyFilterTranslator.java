package dev.sluice.obhbase.table;

import dev.sluice.obhbase.client.KeyRange;
import dev.sluice.obhbase.schema.ColumnSpec;
import dev.sluice.obhbase.schema.RowKeyFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Computes key ranges that cover all rows matching the filters. Equalities on the leading key
 * columns give prefixes, and comparisons on the next column bound each prefix.
 */
final class RowKeyFilterTranslator {
    private static final int MAX_PREFIXES = 1_000;
    private static final byte[] EMPTY = {};

    private final RowKeyFormat format;
    private final List<KeyColumnFilterTranslator> columns = new ArrayList<>();

    RowKeyFilterTranslator(RowKeyFormat format) {
        this.format = format;
        List<ColumnSpec> keyColumns = format.getColumns();
        for (int i = 0; i < keyColumns.size(); i++) {
            boolean endsKey = i == keyColumns.size() - 1 && format.getConstant(i + 1).length == 0;
            columns.add(new KeyColumnFilterTranslator(keyColumns.get(i), endsKey));
        }
    }

    /** Returns whether {@link #computeRanges} can use {@code filter}. */
    boolean supportsFilter(ResolvedExpression filter) {
        return columns.stream()
                .anyMatch(column ->
                        column.findValues(filter).isPresent()
                                || column.findRanges(filter, EMPTY).isPresent());
    }

    List<KeyRange> computeRanges(List<ResolvedExpression> filters) {
        List<byte[]> prefixes = List.of(format.getConstant(0));
        for (int i = 0; i < columns.size(); i++) {
            KeyColumnFilterTranslator column = columns.get(i);
            Optional<List<byte[]>> values = column.findValuesForAll(filters);
            if (values.isEmpty() || (long) values.get().size() * prefixes.size() > MAX_PREFIXES) {
                List<KeyRange> ranges = new ArrayList<>();
                for (byte[] prefix : prefixes) {
                    ranges.addAll(
                            column.findRangesForAll(filters, prefix)
                                    .orElse(List.of(KeyRange.ofPrefix(prefix))));
                }
                return KeyRange.union(ranges);
            }
            List<byte[]> extendedPrefixes = new ArrayList<>();
            for (byte[] prefix : prefixes) {
                for (byte[] value : values.get()) {
                    extendedPrefixes.add(Bytes.add(prefix, value, format.getConstant(i + 1)));
                }
            }
            prefixes = extendedPrefixes;
        }
        return KeyRange.union(
                prefixes.stream()
                        .map(key -> new KeyRange(key, KeyRange.getSuccessor(key)))
                        .collect(Collectors.toList()));
    }
}
