package dev.sluice.iotdb.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TreePathsTest {

    @Test
    void testLevelsRoundTripInEveryFormat() {
        Random random = new Random(1);
        for (int i = 0; i < 20_000; i++) {
            List<String> levels =
                    Stream.generate(() ->
                                    random.ints(1 + random.nextInt(4), 0, 7)
                                            .mapToObj(
                                                    index -> "a1.`* 温".substring(index, index + 1))
                                            .collect(Collectors.joining()))
                            .limit(1 + random.nextInt(3))
                            .toList();

            assertThat(TreePaths.parseLevels(TreePaths.formatSqlPath(levels))).isEqualTo(levels);
            assertThat(TreePaths.parseLevels(TreePaths.formatRequestPath(levels)))
                    .isEqualTo(levels);
            assertThat(TreePaths.split(TreePaths.formatDisplayPath(levels))).isEqualTo(levels);
        }
    }

    @Test
    void testOnlyFullyEnclosedLevelIsUnquoted() {
        assertThat(TreePaths.split("`a.b`.c`d.`e")).containsExactly("a.b", "c`d", "`e");
        assertThat(TreePaths.split("`a`.")).containsExactly("a", "");
    }
}
