package dev.sluice.benchmarks.obhbase;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.alipay.oceanbase.hbase.OHTable;
import dev.sluice.benchmarks.BaselineProcess;
import dev.sluice.servers.obhbase.FakeObkvServer;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;

/** The client that DataX bundles, called as DataX calls it. It runs in a JVM of its own. */
public final class DataXBaseline {
    private static final int ROWS_PER_PUT = 2_048;
    private static final int THREAD_COUNT = 5;
    private static final byte[] FAMILY = {'f'};

    private final Configuration configuration = new Configuration();

    // HBase 0.94 has these under names that the HBase on the compiler's class path lacks.
    private final MethodHandle add =
            findMethod(Put.class, "add", byte[].class, byte[].class, byte[].class);
    private final MethodHandle deleteFamily =
            findMethod(Delete.class, "deleteFamily", byte[].class);

    private DataXBaseline(String port) throws ReflectiveOperationException {
        configuration.set("hbase.oceanbase.odpMode", "true");
        configuration.set("hbase.oceanbase.odpAddr", "127.0.0.1");
        configuration.set("hbase.oceanbase.odpPort", port);
        configuration.set("hbase.oceanbase.database", FakeObkvServer.DATABASE);
        configuration.set("hbase.oceanbase.fullUserName", FakeObkvServer.USERNAME);
        configuration.set("hbase.oceanbase.password", FakeObkvServer.PASSWORD);
        // Higher limits than DataX's, so that no request is retried.
        configuration.set("rpc.execute.timeout", "60000");
        configuration.set("bolt.netty.buffer.high.watermark", "67108864");
    }

    /** Arguments: the port, the operation, the warm-up row count and the measured row count. */
    public static void main(String[] args) throws Exception {
        // The client's HBase cannot parse a newer java.version.
        System.setProperty("java.version", "1.8.0");
        BaselineProcess.exitOnFailure();
        System.setProperty("sofa.middleware.log.disable", "true");
        DataXBaseline baseline = new DataXBaseline(args[0]);
        baseline.run(args[1], Long.parseLong(args[2]));
        long start = System.nanoTime();
        baseline.run(args[1], Long.parseLong(args[3]));
        System.out.println("seconds=" + (System.nanoTime() - start) / 1e9);
        System.exit(0);
    }

    private void run(String operation, long rowCount) throws Exception {
        switch (operation) {
            case "get" -> get(rowCount);
            case "scan" -> scan(rowCount);
            default -> write(rowCount, operation.equals("delete"));
        }
    }

    private void write(long rowCount, boolean withDeletes) throws Exception {
        AtomicLong next = new AtomicLong();
        Callable<Boolean> writer =
                () -> {
                    OHTable table = new OHTable(configuration, Workload.TABLE);
                    for (long first; (first = next.getAndAdd(ROWS_PER_PUT)) < rowCount; ) {
                        sendBatch(
                                table,
                                first,
                                Math.min(rowCount, first + ROWS_PER_PUT),
                                withDeletes);
                    }
                    return true;
                };
        ExecutorService executor = Executors.newFixedThreadPool(THREAD_COUNT);
        for (Future<Boolean> future :
                executor.invokeAll(Collections.nCopies(THREAD_COUNT, writer))) {
            future.get();
        }
        executor.shutdown();
    }

    private void sendBatch(OHTable table, long from, long to, boolean withDeletes)
            throws IOException {
        List<Put> puts = new ArrayList<>();
        List<Delete> deletes = new ArrayList<>();
        try {
            for (long i = from; i < to; i++) {
                byte[] key = Workload.formatKey(i).getBytes(UTF_8);
                if (withDeletes && Workload.isDelete(i)) {
                    deletes.add((Delete) deleteFamily.invokeExact(new Delete(key), FAMILY));
                    continue;
                }
                Put put = new Put(key);
                for (String cell : Workload.CELLS) {
                    put =
                            (Put)
                                    add.invokeExact(
                                            put,
                                            FAMILY,
                                            cell.getBytes(UTF_8),
                                            Workload.formatValue(cell, i).getBytes(UTF_8));
                }
                puts.add(put);
            }
        } catch (Throwable e) {
            throw new IOException(e);
        }
        table.put(puts);
        table.delete(deletes);
    }

    private void get(long keyCount) throws IOException {
        OHTable table = new OHTable(configuration, Workload.TABLE);
        for (long i = 0; i < keyCount; i++) {
            Result row =
                    table.get(
                            new Get(
                                            Workload.formatKey(i % Workload.STORED_ROW_COUNT)
                                                    .getBytes(UTF_8))
                                    .addFamily(FAMILY));
            Workload.verifyCount("cells", Workload.CELLS.size(), row.size());
        }
    }

    private void scan(long rowCount) throws IOException {
        OHTable table = new OHTable(configuration, Workload.TABLE);
        long cells = 0;
        for (long read = 0; read < rowCount; read += Workload.STORED_ROW_COUNT) {
            for (Result row : table.getScanner(FAMILY)) {
                cells += row.size();
            }
        }
        Workload.verifyCount("cells", rowCount * Workload.CELLS.size(), cells);
    }

    private static MethodHandle findMethod(Class<?> type, String name, Class<?>... parameters)
            throws ReflectiveOperationException {
        return MethodHandles.publicLookup()
                .findVirtual(type, name, MethodType.methodType(type, parameters));
    }
}
