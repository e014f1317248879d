package dev.sluice.iotdb.schema;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DevicePatternTest {

    @ParameterizedTest
    @CsvSource({
        "a.**,   a.b.**, true,  true",
        "a.b.**, a.**,   true,  false",
        "a.b.**, a.b,    true,  true",
        "a.b,    a.b.**, true,  false",
        "a.b,    a.b.c,  false, false",
        "a.b.**, a.c.**, false, false",
        "a.b.**, a.*.c,  true,  false",
        "a.**,   a.*.c,  true,  true",
        "**,     a,      true,  true"
    })
    void testIntersectionAndContainment(
            String scope, String devices, boolean intersects, boolean contains) {
        assertThat(parsePattern(scope).intersect(parsePattern(devices)).isPresent())
                .isEqualTo(intersects);
        assertThat(parsePattern(scope).contains(parsePattern(devices))).isEqualTo(contains);
    }

    @ParameterizedTest
    @CsvSource({
        "root,            root.**",
        "root.a.b,        root.a.b.**",
        "root.a.*.c,      root.a.**",
        "root.a.pump*,    root.a.**",
        "root.`a.b`.`*`,  root.`a.b`.`*`.**"
    })
    void testQueryPathPrefixEndsAtFirstWildcard(String path, String expectedScope) {
        assertThat(DevicePattern.parsePrefix(path).formatGrantScope()).isEqualTo(expectedScope);
    }

    private static DevicePattern parsePattern(String pattern) {
        return new DevicePattern(
                Arrays.stream(pattern.split("\\."))
                        .filter(level -> !level.equals("**"))
                        .map(level -> level.equals("*") ? null : level)
                        .toList(),
                pattern.endsWith("**"));
    }
}
