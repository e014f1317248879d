package dev.sluice.common.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.common.OnError;
import dev.sluice.common.client.Endpoint;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OptionReaderTest {
    private static final ConfigOption<String> URLS =
            ConfigOptions.key("node-urls")
                    .stringType()
                    .noDefaultValue()
                    .withFallbackKeys("node_urls");
    private static final ConfigOption<Map<String, String>> EXTRA =
            ConfigOptions.key("extra").mapType().defaultValue(Map.of());
    private static final List<ConfigOption<?>> KNOWN =
            List.of(
                    URLS,
                    EXTRA,
                    SinkOptions.ON_ERROR,
                    SinkOptions.BACKOFF,
                    SinkOptions.MAX_RETRIES,
                    CommonOptions.USERNAME,
                    CommonOptions.PASSWORD,
                    CommonOptions.PASSWORD_FILE);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a:1,b:9",
                " a:1 ; b ",
                "[\"a:1\", \"b:9\"]",
                "['a:1','b',]",
                "iotdb://a:1/,\nhttp://b/",
                "a:1,b,a:1"
            })
    void testAddressListFormats(String text) {
        assertThat(of("node_urls", text).getEndpoints(URLS, 9))
                .containsExactly(new Endpoint("a", 1), new Endpoint("b", 9));
    }

    @ParameterizedTest
    @ValueSource(strings = {"[::1]", "[::1]:9", "[\"[::1]\"]", "[[::1]:9]"})
    void testIpv6AddressIsNotParsedAsList(String text) {
        assertThat(of("node-urls", text).getEndpoints(URLS, 9))
                .containsExactly(new Endpoint("::1", 9));
    }

    @Test
    void testRandomListsRoundTrip() {
        Random random = new Random(1);
        for (int i = 0; i < 5_000; i++) {
            String alphabet = "a ,;'[]" + (random.nextBoolean() ? '"' : '`');
            String[] items =
                    Stream.generate(() ->
                                    random.ints(1 + random.nextInt(4), 0, alphabet.length())
                                            .mapToObj(at -> alphabet.substring(at, at + 1))
                                            .collect(Collectors.joining()))
                            .filter(item -> !item.isBlank())
                            .limit(1 + random.nextInt(3))
                            .toArray(String[]::new);

            assertThat(ListParser.split(ListParser.join(items))).containsExactly(items);
        }
    }

    @Test
    void testWhitespaceIsStrippedExceptFromPasswords() throws IOException {
        assertThat(of(" sink.on-error", " Skip ").get(SinkOptions.ON_ERROR))
                .isEqualTo(OnError.SKIP);
        assertThat(CommonOptions.getPassword(of("password", " a b ")).orElseThrow().getValue())
                .isEqualTo(" a b ");
        assertThat(of("extra.a.b", "1").getPrefixedEntries(EXTRA)).isEqualTo(Map.of("a.b", "1"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            textBlock =
                    """
                    sink.max-retries   | 1,000                  | 'sink.max-retries' = '1,000'. Write an integer
                    sink.retry.backoff | soon                   | 'sink.retry.backoff' = 'soon'. Write a duration
                    sink.on-error      | ignore                 | Choose one of [fail, skip]
                    sink.on-error      | " "                    | The value is empty
                    sink.max_retries   | 1                      | Did you mean 'sink.max-retries'?
                    user               | flink                  | Did you mean 'username'?
                    nodeUrls           | a                      | Did you mean 'node-urls'?
                    max-retries        | 1                      | Did you mean 'sink.max-retries'?
                    colour             | red                    | Unknown option 'colour'. Remove it, or see
                    failTryCount       | many                   | Invalid option 'failTryCount' = 'many'.
                    node-urls          | http://u:hunter2@h     | credentials inside a URL
                    node_urls          | u:hunter2@h:1          | credentials inside a URL
                    node-urls          | u:hunter2/x@h:1        | credentials inside a URL
                    node-urls          | h/?a=1&password=hunter2| credentials inside a URL
                    """)
    void testInvalidValueReportsFixWithoutSecret(String key, String value, String message) {
        assertThatThrownBy(
                        () -> {
                            OptionReader options = of(key, value);
                            options.get(SinkOptions.MAX_RETRIES);
                            options.get(SinkOptions.BACKOFF);
                            options.get(SinkOptions.ON_ERROR);
                        })
                .hasMessageContaining(message)
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void testConflictingFallbackKeyIsRejected() {
        assertThatThrownBy(() -> OptionReader.of(Map.of("node-urls", "a", "node_urls", "b"), KNOWN))
                .hasMessageContaining("set twice");
    }

    private static OptionReader of(String key, String value) {
        return OptionReader.of(Map.of(key, value), KNOWN);
    }

    @Test
    void testInvalidSecretIsMasked() {
        assertThat(
                        of("password", "hunter2")
                                .createInvalidValueException(CommonOptions.PASSWORD, "Shorten it."))
                .hasMessage("Invalid option 'password' = '******'. Shorten it.");
    }
}
