package dev.sluice.common.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.sluice.common.client.InvalidRowException;
import dev.sluice.common.config.OptionReader;
import dev.sluice.common.config.SinkOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InvalidRowHandlerTest {
    @Test
    void testRejectAfterCloseOpensNoFile(@TempDir Path directory) throws IOException {
        InvalidRowHandler handler =
                open(
                        Map.of(
                                "sink.on-error",
                                "skip",
                                "sink.dead-letter-path",
                                directory.toString()));
        handler.close();

        assertThatIOException()
                .isThrownBy(() ->
                        handler.reject(new InvalidRowException("Too large."), Map.of("n", 1)));
        assertThat(directory).isEmptyDirectory();
    }

    private static InvalidRowHandler open(Map<String, String> options) throws IOException {
        return new InvalidRowConfig(OptionReader.of(options, SinkOptions.ALL))
                .createHandler(
                        new SinkMetrics(
                                UnregisteredMetricsGroup.createSinkWriterMetricGroup(), () -> 0));
    }
}
