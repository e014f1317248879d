package dev.sluice.druid.sink.writer;

import dev.sluice.druid.sink.CommitConfig;
import dev.sluice.druid.sink.committable.DruidWriteResult;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Keeps write results until Flink calls {@code prepareCommit}. */
final class TwoPhaseChunkHandler implements ChunkHandler {
    private final CommitConfig commitConfig;
    private List<DruidWriteResult> pendingResults = new ArrayList<>();
    private long pendingBytes;

    TwoPhaseChunkHandler(CommitConfig commitConfig) {
        this.commitConfig = commitConfig;
    }

    @Override
    public void handleResults(List<DruidWriteResult> results) {
        pendingResults.addAll(results);
        pendingBytes +=
                results.stream().mapToLong(result -> result.getPayload().getBytes().length).sum();
        commitConfig.checkPendingSize(pendingBytes);
    }

    @Override
    public void flush() {
        // A write result is already durable, or is stored in the checkpoint.
    }

    @Override
    public List<DruidWriteResult> prepareCommit() {
        List<DruidWriteResult> ready = pendingResults;
        pendingResults = new ArrayList<>();
        pendingBytes = 0;
        return ready;
    }

    /** Deletes the remaining write results, which are in no checkpoint. */
    @Override
    public void close() throws IOException {
        for (DruidWriteResult result : prepareCommit()) {
            result.getPayload().delete();
        }
    }
}
