package dev.sluice.druid.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.List;
import org.apache.druid.common.utils.IdUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UrlParserTest {
    @ParameterizedTest
    @CsvSource({
        "localhost, false, http://localhost:8888",
        "' druid_router:8081/ ', false, http://druid_router:8081",
        "localhost, true, https://localhost:9088",
        "HTTPS://druid.example.com/, false, https://druid.example.com:443",
        "http://[::1]:8888/unified-console.html#workbench, false, http://[::1]:8888",
        "http://gateway:81/analytics/druid/indexer/v1/task, false, http://gateway:81/analytics",
        "http://gateway:81/druid/, false, http://gateway:81/druid"
    })
    void testAddressIsNormalized(String typed, boolean tls, String url) {
        assertThat(UrlParser.parse(typed, tls, 8888, 9088)).hasToString(url);
    }

    @Test
    void testAcceptedDatasourceNamesAreValidInDruid() {
        int accepted = 0;
        for (char c = 0; c < Character.MAX_VALUE; c++) {
            for (String name : List.of(c + "a", "a" + c)) {
                if (catchThrowable(() -> DatasourceNameValidator.validateName(name)) == null) {
                    IdUtils.validateId("datasource", name);
                    accepted++;
                }
            }
        }
        assertThat(accepted).isGreaterThan(100_000);
    }
}
