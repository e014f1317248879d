package dev.sluice.iotdb.client;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.iotdb.service.rpc.thrift.TSExecuteStatementResp;
import org.apache.iotdb.service.rpc.thrift.TSFetchResultsResp;
import org.apache.tsfile.block.column.Column;
import org.apache.tsfile.enums.TSDataType;
import org.apache.tsfile.read.common.block.TsBlock;
import org.apache.tsfile.read.common.block.column.TsBlockSerde;
import org.jspecify.annotations.Nullable;

/** A query result, fetched in blocks. In the tree model, the first column is "Time". */
@Internal
public final class QueryResult implements Closeable {
    private static final TsBlockSerde SERDE = new TsBlockSerde();
    private static final int TIME_COLUMN = -1;

    private final Session session;
    private final long queryId;
    private final int fetchSize;
    private final List<String> names = new ArrayList<>();
    private final List<TSDataType> types = new ArrayList<>();
    private final List<Integer> blockColumns = new ArrayList<>();
    private final Deque<ByteBuffer> fetchedBlocks = new ArrayDeque<>();
    private boolean hasMoreData;

    QueryResult(Session session, TSExecuteStatementResp header, int fetchSize) {
        this.session = session;
        this.queryId = header.getQueryId();
        this.fetchSize = fetchSize;
        if (!header.isIgnoreTimeStamp()) {
            names.add("Time");
            types.add(TSDataType.TIMESTAMP);
            blockColumns.add(TIME_COLUMN);
        }
        for (int i = 0; i < header.getColumnsSize(); i++) {
            names.add(header.getColumns().get(i));
            types.add(TSDataType.valueOf(header.getDataTypeList().get(i)));
            blockColumns.add(getBlockColumnIndex(header, i));
        }
        if (header.isSetQueryResult()) {
            fetchedBlocks.addAll(header.getQueryResult());
        }
        this.hasMoreData = header.isMoreData();
    }

    public List<String> getColumnNames() {
        return names;
    }

    public TSDataType getColumnType(int column) {
        return types.get(column);
    }

    /** Whether the first column is the tree model's time. */
    public boolean startsWithTime() {
        return !blockColumns.isEmpty() && blockColumns.get(0) == TIME_COLUMN;
    }

    /** Returns the next non-empty block, or null at the end. */
    public @Nullable ResultBlock fetchBlock() throws IOException {
        while (fetchedBlocks.isEmpty() && hasMoreData) {
            TSFetchResultsResp response = session.fetchResults(queryId, fetchSize);
            hasMoreData = response.isHasResultSet() && response.isMoreData();
            if (response.isSetQueryResult()) {
                fetchedBlocks.addAll(response.getQueryResult());
            }
        }
        ByteBuffer bytes = fetchedBlocks.poll();
        if (bytes == null) {
            return null;
        }
        int size = bytes.remaining();
        TsBlock block = SERDE.deserialize(bytes);
        if (block.getPositionCount() == 0) {
            return fetchBlock();
        }
        Column[] columns = new Column[blockColumns.size()];
        for (int i = 0; i < columns.length; i++) {
            int index = blockColumns.get(i);
            columns[i] = index == TIME_COLUMN ? block.getTimeColumn() : block.getColumn(index);
        }
        return new ResultBlock(columns, block.getPositionCount(), size);
    }

    /** Visits one row of a block. */
    @FunctionalInterface
    public interface RowVisitor {
        void visit(ResultBlock block, int row) throws IOException;
    }

    /** Visits every row, and closes the result. */
    public void forEach(RowVisitor visitor) throws IOException {
        try (QueryResult self = this) {
            for (ResultBlock block = self.fetchBlock(); block != null; block = self.fetchBlock()) {
                for (int row = 0; row < block.getRowCount(); row++) {
                    visitor.visit(block, row);
                }
            }
        }
    }

    /** Returns the first column of every row as text, and closes the result. */
    public List<String> readFirstColumn() throws IOException {
        List<String> values = new ArrayList<>();
        forEach((block, row) -> values.add(block.getText(0, row)));
        return values;
    }

    /** Releases the query on the server. */
    @Override
    public void close() throws IOException {
        if (session.isOpen()) {
            session.closeQuery(queryId);
        }
    }

    /**
     * A block stores a repeated column once. Servers since 2.0 map by index, older ones by name.
     */
    private static int getBlockColumnIndex(TSExecuteStatementResp header, int column) {
        if (header.isSetColumnIndex2TsBlockColumnIndexList()) {
            return header.getColumnIndex2TsBlockColumnIndexList().get(column);
        }
        return header.isSetColumnNameIndexMap()
                ? header.getColumnNameIndexMap()
                        .getOrDefault(header.getColumns().get(column), column)
                : column;
    }
}
