package dev.sluice.druid.sink.committable;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.common.collection.ListPartitioner;
import dev.sluice.druid.sink.DruidSinkConfig;
import dev.sluice.druid.sink.IngestionMode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;

/** Groups write results into committables with ids, independently of their arrival order. */
@Internal
public final class CommittableAggregator {
    /** The fingerprint of a committable with all rows of a run for its datasource. */
    private static final String COMPLETE_RUN = "whole";

    private static final Comparator<DruidWriteResult> BY_CONTENT =
            Comparator.comparingLong(DruidWriteResult::getSizeInBytes)
                    .thenComparingLong(DruidWriteResult::getChecksum)
                    .thenComparing(DruidWriteResult::getId);

    private final DruidSinkConfig config;

    public CommittableAggregator(DruidSinkConfig config) {
        this.config = config;
    }

    /** Derives ids from the ids of the write results, which are stable across restores. */
    public List<DruidCommittable> aggregateCheckpoint(
            long checkpoint, List<DruidWriteResult> results) {
        List<DruidCommittable> committables = new ArrayList<>();
        for (List<DruidWriteResult> datasourceResults : groupByDatasource(results)) {
            addCommittables(
                    digestResultIds(datasourceResults),
                    checkpoint,
                    "",
                    partitionBySize(datasourceResults),
                    committables);
        }
        return committables;
    }

    /**
     * Derives ids from {@code runId}. Without checkpoints, Flink may rerun the writers after a
     * commit has begun, and the second commit must be detected as a duplicate.
     */
    public List<DruidCommittable> aggregateRun(String runId, List<DruidWriteResult> results) {
        List<DruidCommittable> committables = new ArrayList<>();
        for (List<DruidWriteResult> datasourceResults : groupByDatasource(results)) {
            List<List<DruidWriteResult>> partitions = partitionBySize(datasourceResults);
            String fingerprint =
                    partitions.size() == 1
                            ? COMPLETE_RUN
                            : computeDigest(
                                    datasourceResults.stream()
                                            .map(result ->
                                                    result.getSizeInBytes()
                                                            + ":"
                                                            + result.getChecksum()));
            String group =
                    computeDigest(Stream.of(runId, datasourceResults.get(0).getDatasource()));
            addCommittables(
                    group,
                    DruidCommittable.NO_CHECKPOINT,
                    config.getIngestionMode() == IngestionMode.INLINE ? fingerprint : "",
                    partitions,
                    committables);
        }
        return committables;
    }

    /** Returns a copy whose id depends only on its write results. */
    public static DruidCommittable withResultDerivedId(DruidCommittable committable) {
        return new DruidCommittable(
                digestResultIds(committable.getResults()),
                0,
                committable.getCheckpoint(),
                committable.getIngestionMode(),
                committable.isOverwrite(),
                committable.getSchema(),
                "",
                committable.getResults());
    }

    public static String digestResultIds(List<DruidWriteResult> results) {
        return computeDigest(results.stream().map(DruidWriteResult::getId));
    }

    private void addCommittables(
            String group,
            long checkpoint,
            String fingerprint,
            List<List<DruidWriteResult>> partitions,
            List<DruidCommittable> committables) {
        for (int i = 0; i < partitions.size(); i++) {
            committables.add(
                    new DruidCommittable(
                            group,
                            i,
                            checkpoint,
                            config.getIngestionMode(),
                            config.isOverwrite(),
                            config.getSchemaConfig().getSchema(),
                            fingerprint,
                            partitions.get(i)));
        }
    }

    private List<List<DruidWriteResult>> partitionBySize(List<DruidWriteResult> results) {
        if (config.getIngestionMode() != IngestionMode.INLINE) {
            return List.of(results);
        }
        return new ListPartitioner<DruidWriteResult>()
                .withLimit(DruidWriteResult::getSizeInBytes, config.getBufferConfig().getMaxBytes())
                .withLimit(DruidWriteResult::getRowCount, config.getBufferConfig().getMaxRows())
                .partition(results);
    }

    private static Collection<List<DruidWriteResult>> groupByDatasource(
            List<DruidWriteResult> results) {
        return results.stream()
                .sorted(BY_CONTENT)
                .collect(
                        Collectors.groupingBy(
                                DruidWriteResult::getDatasource, TreeMap::new, Collectors.toList()))
                .values();
    }

    private static String computeDigest(Stream<String> values) {
        return UUID.nameUUIDFromBytes(values.collect(Collectors.joining("/")).getBytes(UTF_8))
                .toString()
                .replace("-", "");
    }
}
