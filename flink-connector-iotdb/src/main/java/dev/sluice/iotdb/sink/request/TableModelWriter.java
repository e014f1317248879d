package dev.sluice.iotdb.sink.request;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.iotdb.client.Session;
import dev.sluice.iotdb.client.SqlEscaper;
import dev.sluice.iotdb.client.TableSchema;
import dev.sluice.iotdb.schema.Measurement;
import dev.sluice.iotdb.schema.TableModelLayout;
import dev.sluice.iotdb.sink.buffer.DeviceRowGroup;
import dev.sluice.iotdb.sink.buffer.RowBuffer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.annotation.Internal;
import org.apache.iotdb.service.rpc.thrift.TSInsertTabletReq;
import org.apache.tsfile.enums.TSDataType;

/** Writes the table model: one tablet for many devices, whose rows each repeat the tags. */
@Internal
public final class TableModelWriter implements ModelWriter {
    private final TableModelLayout layout;
    private final List<Measurement> values;
    private final TabletEncoder encoder;
    private final TableSchemaManager schemaManager;

    public TableModelWriter(TableModelLayout layout, List<Measurement> values) {
        this.layout = layout;
        this.values = values;
        this.encoder = new TabletEncoder(values);
        this.schemaManager = new TableSchemaManager(layout, values);
    }

    @Override
    public void prepare(Session session, RowBuffer batch, List<DeviceRowGroup> groups)
            throws IOException {
        for (DeviceRowGroup group : groups) {
            schemaManager.getSchema(session, group.getDevice().getTable());
        }
    }

    @Override
    public void insert(
            Session session, RowBuffer batch, List<DeviceRowGroup> groups, LeaderRouter router)
            throws IOException {
        for (List<DeviceRowGroup> table :
                groups.stream()
                        .collect(Collectors.groupingBy(group -> group.getDevice().getTable()))
                        .values()) {
            for (List<DeviceRowGroup> request :
                    RequestSplitter.splitRequests(
                            table,
                            batch,
                            encoder,
                            session,
                            group -> 0,
                            TableModelWriter::getTagBytes)) {
                router.updateLeaders(
                        session.insert(createTablet(batch, request)),
                        request,
                        group -> group.getRowCount());
            }
        }
    }

    /** The table model deletes whole rows only. */
    @Override
    public boolean clearNulls(Session session, RowBuffer batch, List<DeviceRowGroup> groups)
            throws IOException {
        for (DeviceRowGroup group : groups) {
            String table = group.getDevice().getTable();
            String time =
                    SqlEscaper.quoteIdentifier(
                            schemaManager.getSchemaForDeletes(session, table).getTimeColumn());
            String device =
                    layout.getTagNames().isEmpty()
                            ? ""
                            : " AND " + layout.formatDeleteCondition(group.getDevice());
            for (int row : group.getRows()) {
                session.execute(
                        "DELETE FROM "
                                + layout.formatQualifiedName(table)
                                + " WHERE "
                                + time
                                + " = "
                                + batch.getTimestamp(row)
                                + device);
            }
        }
        return true;
    }

    @Override
    public List<String> listDatabases(Session session) {
        return List.of(SqlEscaper.quoteIdentifier(layout.getDatabase()));
    }

    @SuppressWarnings("EnumOrdinal") // The categories are declared in the order of their codes.
    private TSInsertTabletReq createTablet(RowBuffer batch, List<DeviceRowGroup> groups) {
        int[] rows =
                groups.stream().flatMapToInt(group -> Arrays.stream(group.getRows())).toArray();
        int[] present = encoder.findPresentValues(batch, rows);
        // The server requires a FIELD even if all are NULL.
        int[] sent =
                Arrays.stream(present).anyMatch(this::isField)
                        ? present
                        : IntStream.range(0, values.size()).toArray();
        TSInsertTabletReq request =
                new TSInsertTabletReq()
                        .setPrefixPath(groups.get(0).getDevice().getTable())
                        .setWriteToTable(true)
                        .setSize(rows.length);
        int tagBytes =
                groups.stream().mapToInt(group -> group.getRowCount() * getTagBytes(group)).sum()
                        + 2 * layout.getTagNames().size();
        int[] sizes = encoder.getColumnSizes(batch, rows, sent);
        ByteBuffer columns =
                ByteBuffer.allocate(tagBytes + TabletEncoder.getCapacity(sizes, rows.length));
        List<BitSet> masks = new ArrayList<>();
        for (int tag = 0; tag < layout.getTagNames().size(); tag++) {
            request.addToMeasurements(layout.getTagNames().get(tag));
            request.addToTypes(TSDataType.STRING.serialize());
            request.addToColumnCategories((byte) TableSchema.Category.TAG.ordinal());
            masks.add(putTag(groups, tag, columns));
        }
        for (int value : sent) {
            request.addToMeasurements(values.get(value).getName());
            request.addToTypes(encoder.getTypeCode(value));
            request.addToColumnCategories(
                    (byte) TableSchemaManager.getCategory(values.get(value)).ordinal());
        }
        masks.addAll(encoder.putColumns(batch, rows, sent, sizes, columns));
        TabletEncoder.putNullMasks(masks, rows.length, columns);
        // The setters would copy the buffers.
        request.timestamps = encoder.encodeTimestamps(batch, rows);
        request.values = columns.flip();
        return request;
    }

    private boolean isField(int value) {
        return values.get(value).getRole() == Measurement.Role.FIELD;
    }

    private static BitSet putTag(List<DeviceRowGroup> groups, int tag, ByteBuffer out) {
        BitSet nulls = new BitSet(0);
        int row = 0;
        for (DeviceRowGroup group : groups) {
            String text = group.getDevice().getTags().get(tag);
            byte[] bytes = text == null ? new byte[0] : text.getBytes(UTF_8);
            nulls.set(row, row + group.getRowCount(), text == null);
            row += group.getRowCount();
            for (int i = 0; i < group.getRowCount(); i++) {
                out.putInt(bytes.length).put(bytes);
            }
        }
        return nulls;
    }

    /** An upper bound on one row's tags, with their lengths and NULL bits. */
    private static int getTagBytes(DeviceRowGroup group) {
        int bytes = 0;
        for (String tag : group.getDevice().getTags()) {
            bytes += Integer.BYTES + 1 + (tag == null ? 0 : tag.getBytes(UTF_8).length);
        }
        return bytes;
    }
}
