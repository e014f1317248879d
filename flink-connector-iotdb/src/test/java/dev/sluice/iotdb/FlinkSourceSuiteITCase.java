package dev.sluice.iotdb;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.connector.testframe.environment.MiniClusterTestEnvironment;
import org.apache.flink.connector.testframe.external.ExternalContextFactory;
import org.apache.flink.connector.testframe.external.ExternalSystemSplitDataWriter;
import org.apache.flink.connector.testframe.external.source.DataStreamSourceExternalContext;
import org.apache.flink.connector.testframe.external.source.TestingSourceSettings;
import org.apache.flink.connector.testframe.junit.annotations.TestContext;
import org.apache.flink.connector.testframe.junit.annotations.TestEnv;
import org.apache.flink.connector.testframe.junit.annotations.TestSemantics;
import org.apache.flink.connector.testframe.testsuites.SourceTestSuiteBase;
import org.apache.flink.core.execution.CheckpointingMode;
import org.junit.jupiter.api.Tag;

/** Flink's source test suite. Each device represents one of its splits. */
@Tag("long")
class FlinkSourceSuiteITCase extends SourceTestSuiteBase<String> {
    @TestEnv final MiniClusterTestEnvironment flink = new MiniClusterTestEnvironment();

    @TestSemantics final CheckpointingMode[] semantics = {CheckpointingMode.EXACTLY_ONCE};

    @TestContext final ExternalContextFactory<Devices> devices = testName -> new Devices();

    static final class Devices implements DataStreamSourceExternalContext<String> {
        private final TestServer server = TestServer.getShared();
        private final String path = TestServer.createPath();

        @Override
        public Source<String, ?, ?> createSource(TestingSourceSettings sourceSettings) {
            IoTDBSourceBuilder source =
                    IoTDBSource.builder().column("device", String.class).column("v", String.class);
            server.parseOptions("path=" + path + "; device-column=device").forEach(source::option);
            if (sourceSettings.getBoundedness() == Boundedness.CONTINUOUS_UNBOUNDED) {
                source.continuous(Duration.ZERO);
            }
            return source.build(row -> row.get("v", String.class), Types.STRING);
        }

        @Override
        public ExternalSystemSplitDataWriter<String> createSourceSplitDataWriter(
                TestingSourceSettings sourceSettings) {
            String device = path + "." + TestServer.createName();
            AtomicLong time = new AtomicLong();
            return new ExternalSystemSplitDataWriter<>() {
                @Override
                public void writeRecords(List<String> records) {
                    String values =
                            records.stream()
                                    .map(text -> "(" + time.incrementAndGet() + ", '" + text + "')")
                                    .collect(Collectors.joining(", "));
                    try {
                        server.execute("INSERT INTO %s(time, v) VALUES %s", device, values);
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                }

                @Override
                public void close() {
                    // The server is shared.
                }
            };
        }

        @Override
        public List<String> generateTestData(
                TestingSourceSettings sourceSettings, int splitIndex, long seed) {
            return new Random(seed)
                    .longs(200)
                    .mapToObj(number -> "split " + splitIndex + ": " + number)
                    .toList();
        }

        @Override
        public TypeInformation<String> getProducedType() {
            return Types.STRING;
        }

        @Override
        public List<URL> getConnectorJarPaths() {
            return List.of();
        }

        @Override
        public void close() {
            // The server is shared.
        }
    }
}
