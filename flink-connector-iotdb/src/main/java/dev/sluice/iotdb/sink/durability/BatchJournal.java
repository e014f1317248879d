package dev.sluice.iotdb.sink.durability;

import dev.sluice.iotdb.sink.buffer.RowBuffer;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import org.apache.flink.annotation.Internal;
import org.apache.flink.util.function.ThrowingConsumer;

/**
 * Stores acknowledged but unflushed batches in a temporary file, so that they use no heap and
 * flushes can be rare. The file is unlinked once it is open, so a crash does not leak it.
 */
@Internal
public final class BatchJournal implements Closeable {
    private static final int BUFFER_BYTES = 64 * 1024;

    private final FileChannel file;
    private final DataOutputStream out;
    private volatile long sizeInBytes;
    private int batchCount;

    public BatchJournal() throws IOException {
        this.file =
                FileChannel.open(
                        Files.createTempFile("sluice-iotdb-", ".journal"),
                        StandardOpenOption.READ,
                        StandardOpenOption.WRITE,
                        StandardOpenOption.DELETE_ON_CLOSE);
        this.out =
                new DataOutputStream(
                        new BufferedOutputStream(Channels.newOutputStream(file), BUFFER_BYTES));
    }

    public synchronized void append(RowBuffer batch) throws IOException {
        try {
            batch.writeTo(out);
            out.flush();
        } catch (IOException e) {
            throw new IOException(
                    String.format(
                            "Cannot write the journal of unflushed rows to %s (%s). Free some space there, or lower 'sink.max-unflushed-size'.",
                            System.getProperty("java.io.tmpdir"), e));
        }
        sizeInBytes = file.position();
        batchCount++;
    }

    public long getSizeInBytes() {
        return sizeInBytes;
    }

    /** Sends every batch again, in the order in which they were acknowledged. */
    public synchronized void replay(
            boolean[] binary, ThrowingConsumer<RowBuffer, IOException> sender) throws IOException {
        try {
            DataInputStream in =
                    new DataInputStream(
                            new BufferedInputStream(
                                    Channels.newInputStream(file.position(0)), BUFFER_BYTES));
            for (int i = 0; i < batchCount; i++) {
                sender.accept(RowBuffer.readFrom(in, binary));
            }
        } finally {
            file.position(sizeInBytes);
        }
    }

    public synchronized void clear() throws IOException {
        file.truncate(0);
        sizeInBytes = 0;
        batchCount = 0;
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
