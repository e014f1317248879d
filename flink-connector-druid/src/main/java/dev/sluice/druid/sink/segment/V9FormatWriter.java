package dev.sluice.druid.sink.segment;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.druid.client.JsonMappers;
import dev.sluice.druid.schema.DruidType;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.IntToLongFunction;
import net.jpountz.lz4.LZ4Compressor;
import net.jpountz.lz4.LZ4Factory;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.roaringbitmap.RoaringBitmap;

/** Writes the containers of Druid's V9 segment format. Their headers are big-endian. */
final class V9FormatWriter {
    static final String BITMAP_TYPE = "roaring";

    private static final int COMPRESSED = 2;
    private static final int LZ4 = 1;
    private static final int BLOCK_SIZE = 1 << 16;
    private static final int NULL_ITEM = -1;

    /** The native compressor cannot be relocated into the shaded jar. */
    private static final LZ4Compressor COMPRESSOR = LZ4Factory.safeInstance().fastCompressor();

    /** Writes one item of a list, and returns false if that is NULL. */
    @FunctionalInterface
    interface ElementWriter {
        boolean write(int index) throws IOException;
    }

    private V9FormatWriter() {}

    /** Writes what Druid calls a GenericIndexed: the items' end offsets, and then the items. */
    static void writeList(DataOutputSerializer out, int count, boolean sorted, ElementWriter item)
            throws IOException {
        out.writeByte(1);
        out.writeBoolean(sorted);
        int size = reserveInt(out);
        out.writeInt(count);
        int ends = out.length();
        out.write(new byte[Integer.BYTES * count]);
        int items = out.length();
        for (int i = 0; i < count; i++) {
            int marker = reserveInt(out);
            if (!item.write(i)) {
                out.writeIntUnsafe(NULL_ITEM, marker);
            }
            out.writeIntUnsafe(out.length() - items, ends + Integer.BYTES * i);
        }
        patchSize(out, size);
    }

    /**
     * Writes little-endian numbers of one width, in compressed blocks.
     *
     * @param writeWidth true if the column type does not imply {@code width}
     */
    static void writeNumbers(
            DataOutputSerializer out,
            int count,
            int width,
            boolean writeWidth,
            IntToLongFunction values)
            throws IOException {
        int perBlock = Integer.highestOneBit(BLOCK_SIZE / width);
        out.writeByte(COMPRESSED);
        if (writeWidth) {
            out.writeByte(width);
        }
        out.writeInt(count);
        out.writeInt(perBlock);
        out.writeByte(LZ4);
        // Each number is put as a long, whose surplus bytes the next one overwrites.
        ByteBuffer block =
                ByteBuffer.allocate(Math.min(count, perBlock) * width + Long.BYTES)
                        .order(ByteOrder.LITTLE_ENDIAN);
        byte[] compressed = new byte[COMPRESSOR.maxCompressedLength(block.capacity())];
        writeList(
                out,
                (count + perBlock - 1) / perBlock,
                false,
                index -> {
                    int first = index * perBlock;
                    int length = Math.min(perBlock, count - first);
                    for (int i = 0; i < length; i++) {
                        block.putLong(i * width, values.applyAsLong(first + i));
                    }
                    out.write(
                            compressed,
                            0,
                            COMPRESSOR.compress(block.array(), 0, length * width, compressed, 0));
                    return true;
                });
    }

    static void writeBitmap(DataOutputSerializer out, RoaringBitmap rows) throws IOException {
        rows.runOptimize();
        rows.serialize(out);
    }

    /** Writes the column descriptor. */
    static void writeDescriptor(DataOutputSerializer out, DruidType type, String format)
            throws IOException {
        ObjectNode descriptor =
                JsonMappers.createObject()
                        .put("valueType", type.name())
                        .put("hasMultipleValues", false);
        descriptor
                .putArray("parts")
                .add(
                        JsonMappers.createTyped(format)
                                .put("byteOrder", "LITTLE_ENDIAN")
                                .set("bitmapSerdeFactory", JsonMappers.createTyped(BITMAP_TYPE)));
        writeJson(out, descriptor);
    }

    static void writeJson(DataOutputSerializer out, ObjectNode json) throws IOException {
        int size = reserveInt(out);
        out.write(JsonMappers.MAPPER.writeValueAsBytes(json));
        patchSize(out, size);
    }

    /** Returns the offset of an int to be set by {@link #patchSize}. */
    static int reserveInt(DataOutputSerializer out) throws IOException {
        out.writeInt(0);
        return out.length() - Integer.BYTES;
    }

    /** Sets a reserved int to the number of bytes that follow it. */
    static void patchSize(DataOutputSerializer out, int offset) throws IOException {
        out.writeIntUnsafe(out.length() - offset - Integer.BYTES, offset);
    }
}
