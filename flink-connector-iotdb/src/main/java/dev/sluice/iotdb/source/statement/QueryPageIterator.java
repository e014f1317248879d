package dev.sluice.iotdb.source.statement;

import dev.sluice.common.client.RetryPolicy;
import dev.sluice.common.source.reader.Page;
import dev.sluice.common.source.reader.ResumeChecksum;
import dev.sluice.iotdb.client.QueryResult;
import dev.sluice.iotdb.client.ResultBlock;
import dev.sluice.iotdb.source.bounded.AbstractScan;
import dev.sluice.iotdb.source.split.IoTDBSplit;
import dev.sluice.iotdb.source.split.QuerySplit;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.flink.table.data.RowData;
import org.jspecify.annotations.Nullable;

/**
 * Reads the rows after a split's offset. Ordered results resume after the last device and
 * timestamp. Others resume by row count, and a checksum verifies the skipped rows.
 */
final class QueryPageIterator implements AbstractScan.PageIterator {
    private final QueryResult result;
    private final QuerySplit start;
    private final boolean ordered;
    private final boolean byDevice;
    private final RetryPolicy.Call<QueryRowConverter.Converter> converterFactory;
    private QueryRowConverter.@Nullable Converter converter;
    private QuerySplit remainingSplit;
    private boolean skipping;
    private boolean sawLastDevice;
    private final ResumeChecksum checksum;

    QueryPageIterator(
            QueryResult result,
            QuerySplit start,
            boolean ordered,
            boolean byDevice,
            RetryPolicy.Call<QueryRowConverter.Converter> converterFactory) {
        this.result = result;
        this.start = start;
        this.ordered = ordered;
        this.byDevice = byDevice;
        this.converterFactory = converterFactory;
        this.remainingSplit = start;
        this.checksum = new ResumeChecksum(start.getEmittedRowCount());
        this.skipping = start.getEmittedRowCount() > 0;
        this.sawLastDevice = !byDevice;
    }

    @Override
    public @Nullable Page<IoTDBSplit> next() throws IOException {
        for (ResultBlock block = result.fetchBlock(); block != null; block = result.fetchBlock()) {
            int from = 0;
            while (skipping && from < block.getRowCount() && wasEmitted(block, from)) {
                from++;
            }
            if (from < block.getRowCount()) {
                skipping = false;
                return createPage(block, from);
            }
        }
        result.close();
        if (skipping && (ordered ? !sawLastDevice : checksum.hasRowsToSkip())) {
            throw createResultChangedException();
        }
        return null;
    }

    private Page<IoTDBSplit> createPage(ResultBlock block, int from) throws IOException {
        // Created lazily: a query over no series has no columns to match.
        if (converter == null) {
            converter = converterFactory.call();
        }
        List<RowData> rows = new ArrayList<>(block.getRowCount() - from);
        for (int row = from; row < block.getRowCount(); row++) {
            rows.add(converter.convert(block, row));
        }
        QuerySplit before = remainingSplit;
        remainingSplit = advanceSplit(before, block, from, rows.size());
        return new Page<>(
                rows.size(),
                block.getSizeInBytes(),
                rows::get,
                count -> advanceSplit(before, block, from, count));
    }

    private QuerySplit advanceSplit(QuerySplit before, ResultBlock block, int from, int count) {
        int last = from + count - 1;
        return ordered
                ? before.advanceBy(
                        count, readDevice(block, last), block.getColumn(0).getLong(last), 0)
                : before.advanceBy(
                        count,
                        "",
                        0,
                        IntStream.rangeClosed(from, last).mapToLong(block::computeRowHash).sum());
    }

    private boolean wasEmitted(ResultBlock block, int row) throws IOException {
        if (ordered) {
            if (!readDevice(block, row).equals(start.getDevice())) {
                return !sawLastDevice;
            }
            sawLastDevice = true;
            return block.getColumn(0).getLong(row) <= start.getTime();
        }
        if (!checksum.hasRowsToSkip()) {
            return false;
        }
        if (checksum.skipRow(block.computeRowHash(row))
                && checksum.getChecksum() != start.getChecksum()) {
            throw createResultChangedException();
        }
        return true;
    }

    private String readDevice(ResultBlock block, int row) {
        return byDevice ? block.getText(1, row) : "";
    }

    private IOException createResultChangedException() {
        return new IOException(
                String.format(
                        "Cannot resume 'scan.query' after row %d, because its earlier rows or their order have"
                                + " changed. Start the job without its state, and give the query an ORDER BY or a fixed time range.",
                        start.getEmittedRowCount()));
    }
}
