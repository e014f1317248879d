package dev.sluice.common.collection;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ListPartitionerTest {
    @Test
    void testEachLimitAndTheKeyEndAGroup() {
        ListPartitioner<Integer> partitioner =
                new ListPartitioner<Integer>()
                        .withLimit(Math::abs, 10)
                        .withLimit(_ -> 1, 3)
                        .withKey(item -> item < 0);

        assertThat(partitioner.partition(List.of(4, 6, 1, 1, 1, 1, 99, 1, -1)))
                .hasToString("[[4, 6], [1, 1, 1], [1], [99], [1], [-1]]");
        assertThat(partitioner.partition(List.of())).isEmpty();
    }

    @Test
    void testRandomListsAreCoveredInOrderWithinTheLimit() {
        Random random = new Random(1);
        for (int i = 0; i < 1_000; i++) {
            List<Integer> items = random.ints(random.nextInt(30), 0, 15).boxed().toList();

            List<List<Integer>> groups =
                    new ListPartitioner<Integer>().withLimit(item -> item, 10).partition(items);

            assertThat(groups.stream().flatMap(List::stream)).containsExactlyElementsOf(items);
            assertThat(groups)
                    .allMatch(group ->
                            group.size() == 1 || group.stream().mapToInt(item -> item).sum() <= 10);
        }
    }
}
