package dev.sluice.obhbase.source;

import dev.sluice.common.source.enumerator.EnumeratorState;
import dev.sluice.common.source.enumerator.SplitDiscoverer;
import dev.sluice.obhbase.client.FamilyProjection;
import dev.sluice.obhbase.client.KeyRange;
import dev.sluice.obhbase.client.ObHBaseClient;
import dev.sluice.obhbase.client.RowKey;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import org.apache.flink.annotation.Internal;

/**
 * Splits the key ranges at the configured split keys and at partition bounds. The splits are
 * contiguous, so a wrong bound from the server causes skew but loses no row.
 */
@Internal
public final class KeyRangeSplitDiscoverer implements SplitDiscoverer<KeyRangeSplit> {
    private final ObHBaseSourceConfig config;

    public KeyRangeSplitDiscoverer(ObHBaseSourceConfig config) {
        this.config = config;
    }

    @Override
    public EnumeratorState<KeyRangeSplit> discoverSplits(String cursor, int parallelism)
            throws IOException {
        try (ObHBaseClient client =
                new ObHBaseClient(config.getConnectionFactory(), config.getTable())) {
            List<String> families = selectScanFamilies(client);
            return EnumeratorState.ofFinalSplits(
                    createSplits(families, client.getPartitionBounds()));
        }
    }

    private List<String> selectScanFamilies(ObHBaseClient client) throws IOException {
        List<FamilyProjection> projections = config.converter.getFamilyProjections();
        List<String> families = new ArrayList<>();
        for (FamilyProjection projection : projections) {
            client.checkFamilyExists(projection.getFamily());
            families.add(projection.getFamily());
        }
        return families.size() == 1 || client.supportsMultiFamilyScan(projections)
                ? List.of(KeyRangeSplit.ALL_FAMILIES)
                : families;
    }

    private List<KeyRangeSplit> createSplits(List<String> families, List<byte[]> bounds) {
        SortedSet<byte[]> splitKeys = new TreeSet<>(Arrays::compareUnsigned);
        splitKeys.addAll(bounds);
        splitKeys.addAll(List.of(config.splitKeys));
        List<RowKey> start = List.of(KeyRangeSplit.START);
        List<KeyRangeSplit> splits = new ArrayList<>();
        for (KeyRange range : config.ranges) {
            for (KeyRange subrange : range.splitAt(splitKeys)) {
                for (String family : families) {
                    String id = String.valueOf(splits.size());
                    splits.add(new KeyRangeSplit(id, subrange, family, !bounds.isEmpty(), start));
                }
            }
        }
        return splits;
    }
}
