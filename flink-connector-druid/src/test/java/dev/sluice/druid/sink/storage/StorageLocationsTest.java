package dev.sluice.druid.sink.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The formats are those of Druid's documentation. Only local paths are tested on a server. */
class StorageLocationsTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            textBlock =
                    """
                    file:/a%20b/x                               | {'type':'local','files':['/a b/x']}
                    hdfs://nn:8020/a%20b/x                      | {'type':'hdfs','paths':['hdfs://nn:8020/a b/x']}
                    s3a://my_bucket/a%20b/x                     | {'type':'s3','objects':[{'bucket':'my_bucket','path':'a b/x'}]}
                    gs://bucket/x                               | {'type':'google','objects':[{'bucket':'bucket','path':'x'}]}
                    abfss://box@account.dfs.core.windows.net/x  | {'type':'azureStorage','objects':[{'bucket':'account','path':'box/x'}]}
                    """)
    void testInputSourceOfStagedFile(URI file, String inputSource) {
        StorageLocations.validateDirectory(file, false);

        assertThat(StorageLocations.toInputSource(List.of(file)))
                .hasToString(inputSource.replace('\'', '"'));
    }

    @Test
    void testLoadSpecOfSegment() {
        assertThat(StorageLocations.toLoadSpec(URI.create("s3p://bucket/d/index.zip")))
                .hasToString("{\"type\":\"s3_zip\",\"bucket\":\"bucket\",\"key\":\"d/index.zip\"}");
        assertThat(StorageLocations.toLoadSpec(URI.create("hdfs://nn/d/index.zip")))
                .hasToString("{\"type\":\"hdfs\",\"path\":\"hdfs://nn/d/index.zip\"}");
    }
}
