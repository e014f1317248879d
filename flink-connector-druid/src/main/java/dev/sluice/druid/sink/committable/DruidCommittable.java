package dev.sluice.druid.sink.committable;

import dev.sluice.druid.client.model.Interval;
import dev.sluice.druid.sink.IngestionMode;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.flink.annotation.Internal;

/**
 * Write results that Druid publishes in one transaction. It includes the schema and ingestion mode,
 * so it remains valid after a restore with other options.
 */
@Internal
public final class DruidCommittable {
    /** The checkpoint id of a committable that is in no checkpoint. */
    public static final long NO_CHECKPOINT = -1;

    /** Identifies a checkpoint and datasource. Only inline mode has several per group. */
    private final String group;

    private final int index;
    private final long checkpoint;
    private final IngestionMode ingestionMode;
    private final boolean overwrite;

    /** The JSON of a task's {@code dataSchema}, without the datasource and the intervals. */
    private final String schema;

    /**
     * Empty unless a rerun would reuse this id. Two runs are then interchangeable only if their
     * fingerprints are equal.
     */
    private final String fingerprint;

    private final List<DruidWriteResult> results;

    public DruidCommittable(
            String group,
            int index,
            long checkpoint,
            IngestionMode ingestionMode,
            boolean overwrite,
            String schema,
            String fingerprint,
            List<DruidWriteResult> results) {
        this.group = group;
        this.index = index;
        this.checkpoint = checkpoint;
        this.ingestionMode = ingestionMode;
        this.overwrite = overwrite;
        this.schema = schema;
        this.fingerprint = fingerprint;
        this.results = results;
    }

    public List<DruidWriteResult> getResults() {
        return results;
    }

    public String getGroup() {
        return group;
    }

    public String getSchema() {
        return schema;
    }

    public int getIndex() {
        return index;
    }

    public long getCheckpoint() {
        return checkpoint;
    }

    public IngestionMode getIngestionMode() {
        return ingestionMode;
    }

    public boolean isOverwrite() {
        return overwrite;
    }

    public String getFingerprint() {
        return fingerprint;
    }

    public String getId() {
        return group + "_" + index;
    }

    public String getTaskId(int attempt) {
        return "sluice_" + getId() + "_" + attempt;
    }

    public String getDatasource() {
        return results.get(0).getDatasource();
    }

    public long getRowCount() {
        return results.stream().mapToLong(DruidWriteResult::getRowCount).sum();
    }

    public List<Interval> getIntervals() {
        return Interval.condense(
                results.stream()
                        .flatMap(result -> result.getIntervals().stream())
                        .collect(Collectors.toList()));
    }
}
