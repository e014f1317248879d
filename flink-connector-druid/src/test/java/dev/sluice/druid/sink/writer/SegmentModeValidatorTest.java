package dev.sluice.druid.sink.writer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.sluice.druid.client.JsonMappers;
import java.net.URI;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SegmentModeValidatorTest {
    @ParameterizedTest
    @CsvSource({
        "file:/opt/druid/var/segments, local, var/segments, true",
        "file:/deep-2, local, /deep, false",
        "hdfs://nn/deep/flink, hdfs, hdfs://nn/deep/, true",
        "file:/deep, s3, bucket, false",
        "s3://bucket/segments, s3, bucket, true",
        "s3://other/segments, s3, bucket, false"
    })
    void testPathIsComparedWithDeepStorageProperties(
            URI configuredPath, String type, String location, boolean matches) {
        var properties =
                JsonMappers.createObject()
                        .put("druid.storage.type", type)
                        .put(
                                type.equals("s3")
                                        ? "druid.storage.bucket"
                                        : "druid.storage.storageDirectory",
                                location);

        assertThat(
                        catchThrowable(() ->
                                SegmentModeValidator.checkDeepStorage(configuredPath, properties))
                                == null)
                .isEqualTo(matches);
    }
}
