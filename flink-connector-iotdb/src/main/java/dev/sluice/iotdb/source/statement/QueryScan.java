package dev.sluice.iotdb.source.statement;

import dev.sluice.common.converter.InstantRange;
import dev.sluice.common.source.enumerator.EnumeratorState;
import dev.sluice.iotdb.client.IoTDBConnectionConfig;
import dev.sluice.iotdb.client.QueryResult;
import dev.sluice.iotdb.client.Session;
import dev.sluice.iotdb.query.TreeReadValidator;
import dev.sluice.iotdb.schema.TimeRange;
import dev.sluice.iotdb.source.bounded.AbstractScan;
import dev.sluice.iotdb.source.split.IoTDBSplit;
import dev.sluice.iotdb.source.split.QuerySplit;
import java.io.IOException;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.annotation.Internal;

/** Reads {@code scan.query}, split by time if that preserves its result. */
@Internal
public final class QueryScan extends AbstractScan {
    private static final long serialVersionUID = 1L;

    private final ParsedQuery query;
    private final QueryRowConverter rowConverter;
    private final int[] projection;
    private final InstantRange bounds;
    private final int partitionCount;

    public QueryScan(
            String name,
            IoTDBConnectionConfig connection,
            ParsedQuery query,
            QueryRowConverter rowConverter,
            int[] projection,
            InstantRange bounds,
            int partitionCount,
            int fetchSize) {
        super(name, name.isEmpty() ? query.toString() : name, connection, fetchSize);
        this.query = query;
        this.rowConverter = rowConverter;
        this.projection = projection;
        this.bounds = bounds;
        this.partitionCount = partitionCount;
    }

    @Override
    public EnumeratorState<IoTDBSplit> discoverSplits(
            Session session, String cursor, int parallelism) throws IOException {
        if (!query.getFromPaths().isEmpty()) {
            new TreeReadValidator(session).validateQueryPaths(query.getFromPaths());
        }
        TimeRange range = TimeRange.fromInstants(bounds, session.getPrecision());
        // Concurrent multi-device queries can stall the server: see QuerySizeLimiter.
        int defaultCount =
                parallelism == 1 || query.alignsByDevice() ? 1 : SPLITS_PER_READER * parallelism;
        int rangeCount = partitionCount == AUTO ? defaultCount : partitionCount;
        List<TimeRange> ranges =
                query.findUnsplittableClause().isPresent() || rangeCount == 1
                        ? List.of(range)
                        : splitRange(range, findDataRange(session, range), rangeCount);
        return EnumeratorState.ofFinalSplits(
                ranges.stream()
                        .filter(times -> !times.isEmpty())
                        .map(times ->
                                new QuerySplit(getName() + times, getName(), times, 0, "", 0, 0))
                        .collect(Collectors.toList()));
    }

    @Override
    public PageIterator openSplit(Session session, IoTDBSplit assigned) throws IOException {
        QuerySplit split = assigned.castTo(QuerySplit.class);
        boolean ordered = query.findUnsplittableClause().isEmpty();
        TimeRange range = split.getRange();
        if (ordered && !query.alignsByDevice() && split.getEmittedRowCount() > 0) {
            // Rereading and skipping the last row avoids an overflow at Long.MAX_VALUE.
            range = new TimeRange(split.getTime(), range.getLast());
        }
        session.useDatabase();
        QueryResult result =
                session.query(query.formatForRange(range, session.getPrecision()), fetchSize);
        if (!hasValueColumns(result)) {
            new TreeReadValidator(session).requireEmptyQueryPaths(query.getFromPaths());
        }
        return new QueryPageIterator(
                result,
                split,
                ordered,
                query.alignsByDevice(),
                () -> rowConverter.createConverter(result, projection, session.getPrecision()));
    }

    private boolean hasValueColumns(QueryResult result) {
        return result.getColumnNames().size()
                > (result.startsWithTime() ? 1 : 0) + (query.alignsByDevice() ? 1 : 0);
    }

    private TimeRange findDataRange(Session session, TimeRange range) throws IOException {
        LongSummaryStatistics times = new LongSummaryStatistics();
        if (!bounds.hasLowerBound() || !bounds.hasUpperBound()) {
            QueryResult extent = session.query(query.formatTimeExtentQuery());
            extent.forEach((block, row) ->
                    IntStream.range(extent.startsWithTime() ? 1 : 0, extent.getColumnNames().size())
                            .mapToObj(block::getColumn)
                            .filter(column -> !column.isNull(row))
                            .forEach(column -> times.accept(column.getLong(row))));
        }
        return new TimeRange(
                bounds.hasLowerBound() ? range.getFirst() : times.getMin(),
                bounds.hasUpperBound() ? range.getLast() : times.getMax());
    }
}
