package dev.sluice.druid.converter;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.sluice.druid.client.ScanResultStream;
import dev.sluice.druid.schema.TimeColumn;
import java.io.EOFException;
import java.io.IOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** Converts the rows of a scan response to RowData. */
@Internal
public final class ScanRowDeserializer implements ScanResultStream.RowParser<RowData> {
    private final List<String> names;
    private final LogicalType[] types;
    private final @Nullable TimeColumn timeColumn;
    private final int timeIndex;
    private final ValueDeserializer valueDeserializer;

    /** {@code timeIndex} is the index of the time column in {@code type}, or -1. */
    public ScanRowDeserializer(
            RowType type, @Nullable TimeColumn timeColumn, int timeIndex, ZoneId zone) {
        this.names = type.getFieldNames();
        this.types = type.getChildren().toArray(new LogicalType[0]);
        this.timeColumn = timeColumn;
        this.timeIndex = timeIndex;
        this.valueDeserializer = new ValueDeserializer(zone);
    }

    /** Returns the columns to request. Never empty, which Druid interprets as all columns. */
    public List<String> getDruidColumns() {
        List<String> columns = new ArrayList<>(names);
        if (timeIndex >= 0) {
            columns.set(timeIndex, TimeColumn.DRUID_NAME);
        }
        return columns.isEmpty() ? List.of(TimeColumn.DRUID_NAME) : columns;
    }

    /** Throws an {@link IllegalArgumentException} for a value that does not fit its column. */
    @Override
    public RowData parse(JsonParser in) throws IOException {
        GenericRowData row = new GenericRowData(types.length);
        for (int i = 0; i < types.length; i++) {
            if (in.nextToken() == JsonToken.END_ARRAY) {
                throw new EOFException("The response ends inside a row.");
            }
            try {
                Object value =
                        i == timeIndex && timeColumn != null
                                ? timeColumn.getConverter().fromEpochTime(in.getLongValue(), 0)
                                : valueDeserializer.readValue(in, types[i]);
                if (value == null && !types[i].isNullable()) {
                    throw new IllegalArgumentException("The column is declared NOT NULL.");
                }
                row.setField(i, value);
            } catch (RuntimeException e) {
                throw new IllegalArgumentException(
                        String.format(
                                "Cannot convert value '%.80s' of column '%s' to %s: %s",
                                in.getText(),
                                names.get(i),
                                types[i].asSummaryString(),
                                e.getMessage()));
            }
        }
        if (types.length == 0) {
            in.nextToken();
        }
        ScanResultStream.checkToken(in.nextToken(), JsonToken.END_ARRAY);
        return row;
    }
}
