package dev.sluice.common.table;

import dev.sluice.common.converter.EpochTimeConverter;
import dev.sluice.common.converter.InstantRange;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.Optional;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;

/** A comparison of the time column, as the range of instants that contains every matching row. */
@Internal
public final class TimePredicate {
    private static final Duration MAX_ZONE_OFFSET = Duration.ofHours(18);

    /** A date represents a whole day, whose length varies with daylight saving. */
    private static final Duration MAX_DAY_LENGTH = Duration.ofDays(2);

    private final InstantRange range;
    private final boolean exact;

    /** The literal represents {@code instant}, plus or minus {@code tolerance}. */
    private TimePredicate(ColumnPredicate.Operator operator, Instant instant, Duration tolerance) {
        Duration margin = operator.isStrict() ? tolerance.minusNanos(1) : tolerance;
        this.range =
                new InstantRange(
                        operator.allowsLess() ? Instant.MIN : instant.minus(margin),
                        operator.allowsGreater() ? Instant.MAX : instant.plus(margin));
        this.exact = tolerance.isZero();
    }

    /** Returns empty if {@code predicate} does not limit the time, as for a string column. */
    public static Optional<TimePredicate> parse(
            ColumnPredicate predicate, EpochTimeConverter column) {
        ColumnPredicate.Operator operator = predicate.getOperator();
        if (operator == ColumnPredicate.Operator.NOT_EQUAL) {
            return Optional.empty();
        }
        switch (column.getType()) {
            case BIGINT:
                return predicate
                        .getLiteral(Number.class)
                        .filter(number ->
                                predicate.isLiteralOfType(LogicalTypeFamily.INTEGER_NUMERIC))
                        .map(number ->
                                new TimePredicate(
                                        operator,
                                        column.toInstant(number.longValue()),
                                        Duration.ZERO));
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE:
                // Flink decides which time zone a local literal is in.
                return predicate.isLiteralOfType(LogicalTypeRoot.TIMESTAMP_WITH_LOCAL_TIME_ZONE)
                        ? predicate
                                .getLiteral(Instant.class)
                                .map(instant -> new TimePredicate(operator, instant, Duration.ZERO))
                        : predicate
                                .getLiteral(LocalDateTime.class)
                                .map(local ->
                                        new TimePredicate(
                                                operator,
                                                local.toInstant(ZoneOffset.UTC),
                                                MAX_ZONE_OFFSET));
            case TIMESTAMP_WITHOUT_TIME_ZONE:
                return predicate
                        .getLiteral(LocalDateTime.class)
                        .map(local -> {
                            // A local timestamp is one instant, except in a daylight-saving gap or
                            // overlap.
                            ZoneOffsetTransition transition =
                                    column.getZone().getRules().getTransition(local);
                            return new TimePredicate(
                                    operator,
                                    local.atZone(column.getZone()).toInstant(),
                                    transition == null
                                            ? Duration.ZERO
                                            : transition.getDuration().abs());
                        });
            case DATE:
                return predicate
                        .getLiteral(LocalDate.class)
                        .map(day ->
                                new TimePredicate(
                                        operator,
                                        day.atStartOfDay(column.getZone()).toInstant(),
                                        MAX_DAY_LENGTH));
            default:
                return Optional.empty();
        }
    }

    public InstantRange getRange() {
        return range;
    }

    /** Returns whether every row in the range matches, so that Flink need not filter again. */
    public boolean isExact() {
        return exact;
    }
}
