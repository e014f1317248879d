package dev.sluice.druid.source;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.math.BigDecimal;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.junit.jupiter.api.Test;

/** Checkpoints of realtime splits store sums of row hashes, which other JVMs must reproduce. */
class RowHasherTest {
    /** Classes from another loader have other identity hash codes, as in another JVM. */
    @Test
    void testHashIsEqualInAnotherClassLoader() throws Exception {
        List<URL> classPath = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            classPath.add(Path.of(entry).toUri().toURL());
        }
        try (URLClassLoader loader =
                new URLClassLoader(
                        classPath.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            LongSupplier isolated =
                    (LongSupplier)
                            loader.loadClass(SampleRowHash.class.getName())
                                    .getConstructor()
                                    .newInstance();

            assertThat(isolated.getAsLong()).isEqualTo(new SampleRowHash().getAsLong());
        }
    }

    @Test
    void testHashMatchesSerializerVersion2() {
        assertThat(new SampleRowHash().getAsLong()).isEqualTo(-6_367_689_252_205_046_342L);
    }

    @Test
    void testHashDependsOnNestedValuesAndTheirOrder() {
        assertThat(
                        List.of(
                                GenericRowData.of(1, 2),
                                GenericRowData.of(2, 1),
                                GenericRowData.of(0, 1),
                                GenericRowData.of(null, 1),
                                GenericRowData.of(GenericRowData.of(new byte[] {1}), 1),
                                GenericRowData.of(GenericRowData.of(new byte[] {2}), 1),
                                GenericRowData.of(new GenericMapData(Map.of(1, 2, 3, 4))),
                                GenericRowData.of(new GenericMapData(Map.of(1, 4, 3, 2)))))
                .map(RowHasher::hashRow)
                .doesNotHaveDuplicates();
    }

    /** Hashes a row with every kind of value that a scan produces. */
    public static final class SampleRowHash implements LongSupplier {
        @Override
        public long getAsLong() {
            return RowHasher.hashRow(
                    GenericRowData.of(
                            null,
                            true,
                            (byte) 1,
                            (short) 2,
                            3,
                            4L,
                            5.5f,
                            6.5,
                            StringData.fromString("温度"),
                            new byte[] {7},
                            DecimalData.fromBigDecimal(new BigDecimal("8.90"), 5, 2),
                            TimestampData.fromEpochMillis(10, 11),
                            new GenericArrayData(new Object[] {GenericRowData.of(12), null}),
                            new GenericMapData(Map.of(new byte[] {13}, GenericRowData.of(14)))));
        }
    }
}
