package dev.sluice.obhbase.table;

import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.AND;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.LIKE;
import static org.apache.flink.table.functions.BuiltInFunctionDefinitions.OR;

import dev.sluice.common.client.InvalidRowException;
import dev.sluice.common.converter.JavaValueConverter;
import dev.sluice.common.table.ColumnPredicate;
import dev.sluice.obhbase.client.KeyRange;
import dev.sluice.obhbase.schema.Codec;
import dev.sluice.obhbase.schema.ColumnSpec;
import dev.sluice.obhbase.schema.StringCodec;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.hadoop.hbase.util.Bytes;

/** Translates filters on one row key column to bytes. An empty result means no restriction. */
final class KeyColumnFilterTranslator {
    /** Far below the longest key, so that bounds built from several literals stay within it. */
    private static final int MAX_LITERAL_BYTES = 1_024;

    private final ColumnSpec column;
    private final boolean endsKey;
    private final boolean sortedText;

    KeyColumnFilterTranslator(ColumnSpec column, boolean endsKey) {
        this.column = column;
        this.endsKey = endsKey;
        this.sortedText =
                column.getCodec() instanceof StringCodec
                        && ((StringCodec) column.getCodec()).preservesOrder();
    }

    Optional<List<byte[]>> findValuesForAll(List<ResolvedExpression> filters) {
        return translateConjunction(
                filters, this::findValues, (a, b) -> a.size() <= b.size() ? a : b);
    }

    Optional<List<KeyRange>> findRangesForAll(List<ResolvedExpression> filters, byte[] prefix) {
        return translateConjunction(
                filters, filter -> findRanges(filter, prefix), KeyRange::intersect);
    }

    /** Returns the values that can match {@code filter}. */
    Optional<List<byte[]>> findValues(ResolvedExpression filter) {
        if (ColumnPredicate.isCall(filter, AND)) {
            return findValuesForAll(filter.getResolvedChildren());
        } else if (ColumnPredicate.isCall(filter, OR)) {
            return translateDisjunction(filter.getResolvedChildren(), this::findValues);
        }
        return parsePredicate(filter)
                .filter(predicate -> predicate.getOperator() == ColumnPredicate.Operator.EQUAL)
                .flatMap(this::encodeLiteral)
                .map(List::of);
    }

    /**
     * Returns the keys that can match {@code filter}, given the {@code prefix} before this column.
     */
    Optional<List<KeyRange>> findRanges(ResolvedExpression filter, byte[] prefix) {
        if (ColumnPredicate.isCall(filter, AND)) {
            return findRangesForAll(filter.getResolvedChildren(), prefix);
        } else if (ColumnPredicate.isCall(filter, OR)) {
            return translateDisjunction(
                            filter.getResolvedChildren(), operand -> findRanges(operand, prefix))
                    .map(KeyRange::union);
        }
        return parsePredicate(filter)
                .flatMap(predicate ->
                        encodeLiteral(predicate)
                                .flatMap(value ->
                                        createRanges(prefix, predicate.getOperator(), value)));
    }

    private Optional<List<KeyRange>> createRanges(
            byte[] prefix, ColumnPredicate.Operator operator, byte[] value) {
        switch (operator) {
            case EQUAL:
                return Optional.of(List.of(KeyRange.ofPrefix(Bytes.add(prefix, value))));
            case LIKE:
                return sortedText
                        ? Optional.of(
                                List.of(
                                        KeyRange.ofPrefix(
                                                Bytes.add(prefix, getLiteralPrefix(value)))))
                        : Optional.empty();
            case LESS:
            case LESS_OR_EQUAL:
            case GREATER:
            case GREATER_OR_EQUAL:
                return createBoundedRanges(prefix, value, operator.allowsGreater());
            default:
                return Optional.empty();
        }
    }

    /** Returns the keys whose column is at least, or at most, {@code value}. */
    private Optional<List<KeyRange>> createBoundedRanges(
            byte[] prefix, byte[] value, boolean atLeast) {
        byte[] bound = Bytes.add(prefix, value);
        if (sortedText) {
            if (atLeast) {
                return Optional.of(List.of(KeyRange.ofPrefixRange(bound, prefix)));
            }
            // What follows a shorter string in the key may sort after the value.
            return endsKey
                    ? Optional.of(List.of(new KeyRange(prefix, KeyRange.getSuccessor(bound))))
                    : Optional.empty();
        }
        if (column.getCodec().getWidth() == Codec.VARIABLE_WIDTH) {
            return Optional.empty();
        }
        // In two's complement, the negative numbers sort after all others.
        byte[] largest = Bytes.add(prefix, new byte[] {Byte.MAX_VALUE});
        byte[] smallest = Bytes.add(prefix, new byte[] {Byte.MIN_VALUE});
        if (value[0] >= 0) {
            return Optional.of(
                    atLeast
                            ? List.of(KeyRange.ofPrefixRange(bound, largest))
                            : List.of(
                                    KeyRange.ofPrefixRange(prefix, bound),
                                    KeyRange.ofPrefixRange(smallest, prefix)));
        }
        return Optional.of(
                atLeast
                        ? List.of(
                                KeyRange.ofPrefixRange(prefix, largest),
                                KeyRange.ofPrefixRange(bound, prefix))
                        : List.of(KeyRange.ofPrefixRange(smallest, bound)));
    }

    private Optional<ColumnPredicate> parsePredicate(ResolvedExpression filter) {
        return ColumnPredicate.parse(filter)
                .filter(predicate -> predicate.getColumnName().equals(column.getName()));
    }

    /** Only for types whose equal values have equal bytes, which rules out floats and decimals. */
    private Optional<byte[]> encodeLiteral(ColumnPredicate predicate) {
        try {
            Object value =
                    JavaValueConverter.toInternal(
                            column.getType(), getLiteralValue(predicate).orElse(null));
            return value == null
                    ? Optional.empty()
                    : Optional.of(column.getCodec().encode(value))
                            .filter(bytes -> bytes.length <= MAX_LITERAL_BYTES);
        } catch (InvalidRowException | ArithmeticException e) {
            return Optional.empty();
        }
    }

    private Optional<?> getLiteralValue(ColumnPredicate predicate) {

        Optional<BigDecimal> number =
                predicate.isLiteralOfType(LogicalTypeFamily.EXACT_NUMERIC)
                        ? predicate
                                .getLiteral(Number.class)
                                .map(value -> new BigDecimal(value.toString()))
                        : Optional.empty();
        switch (column.getType().getTypeRoot()) {
            case TINYINT:
                return number.map(BigDecimal::byteValueExact);
            case SMALLINT:
                return number.map(BigDecimal::shortValueExact);
            case INTEGER:
                return number.map(BigDecimal::intValueExact);
            case BIGINT:
                return number.map(BigDecimal::longValueExact);
            case VARCHAR:
                return predicate.getLiteral(String.class);
            case VARBINARY:
                return predicate.getLiteral(byte[].class);
            case DATE:
                return predicate.isLiteralOfType(LogicalTypeRoot.DATE)
                        ? predicate.getLiteral(LocalDate.class)
                        : Optional.empty();
            case TIMESTAMP_WITHOUT_TIME_ZONE:
                return predicate.isLiteralOfType(LogicalTypeRoot.TIMESTAMP_WITHOUT_TIME_ZONE)
                        ? predicate.getLiteral(LocalDateTime.class)
                        : Optional.empty();
            default:
                return Optional.empty();
        }
    }

    private static byte[] getLiteralPrefix(byte[] pattern) {
        int end = 0;
        while (end < pattern.length && "%_\\".indexOf(pattern[end]) < 0) {
            end++;
        }
        return Arrays.copyOf(pattern, end);
    }

    private static <R> Optional<R> translateConjunction(
            List<ResolvedExpression> filters,
            Function<ResolvedExpression, Optional<R>> translator,
            BinaryOperator<R> combiner) {
        return filters.stream().map(translator).flatMap(Optional::stream).reduce(combiner);
    }

    private static <R> Optional<List<R>> translateDisjunction(
            List<ResolvedExpression> filters,
            Function<ResolvedExpression, Optional<List<R>>> translator) {
        List<R> allowed = new ArrayList<>();
        for (ResolvedExpression filter : filters) {
            Optional<List<R>> result = translator.apply(filter);
            if (result.isEmpty()) {
                return Optional.empty();
            }
            allowed.addAll(result.get());
        }
        return Optional.of(allowed);
    }
}
