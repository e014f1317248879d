package dev.sluice.druid.sink.segment;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.druid.client.JsonMappers;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.flink.core.memory.DataOutputSerializer;

/** Writes a segment's zip file: one entry of concatenated columns, and one that lists them. */
final class SegmentZipWriter implements Closeable {
    private final ZipOutputStream zip;
    private final StringBuilder contents = new StringBuilder("v1," + Integer.MAX_VALUE + ",1\n");
    private long size;
    private int offset;

    SegmentZipWriter(OutputStream out, int formatVersion) throws IOException {
        zip = new ZipOutputStream(new BufferedOutputStream(out, 1 << 16));
        // The values are compressed already.
        zip.setLevel(Deflater.NO_COMPRESSION);
        addEntry("version.bin", ByteBuffer.allocate(Integer.BYTES).putInt(formatVersion).array());
        addEntry(
                "factory.json",
                JsonMappers.MAPPER.writeValueAsBytes(
                        JsonMappers.createTyped("mMapSegmentFactory")));
        zip.putNextEntry(new ZipEntry("00000.smoosh"));
    }

    /** Moves a buffer's bytes into the archive, which leaves the buffer empty. */
    void addFile(String name, DataOutputSerializer file) throws IOException {
        int end = Math.addExact(offset, file.length());
        contents.append(String.join(",", name, "0", String.valueOf(offset), end + "\n"));
        zip.write(file.getSharedBuffer(), 0, file.length());
        file.clear();
        offset = end;
    }

    /** Returns the size of all entries. */
    long finish() throws IOException {
        addEntry("meta.smoosh", contents.toString().getBytes(UTF_8));
        return size + offset;
    }

    @Override
    public void close() throws IOException {
        zip.close();
    }

    private void addEntry(String name, byte[] bytes) throws IOException {
        zip.putNextEntry(new ZipEntry(name));
        zip.write(bytes);
        size += bytes.length;
    }
}
