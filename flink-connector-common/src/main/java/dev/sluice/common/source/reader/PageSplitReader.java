package dev.sluice.common.source.reader;

import dev.sluice.common.client.RetryPolicy;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.connector.base.source.reader.RecordsBySplits;
import org.apache.flink.connector.base.source.reader.RecordsWithSplitIds;
import org.apache.flink.connector.base.source.reader.splitreader.SplitReader;
import org.apache.flink.connector.base.source.reader.splitreader.SplitsChange;
import org.apache.flink.metrics.Counter;
import org.jspecify.annotations.Nullable;

/** Runs a {@link SplitScanner} on the fetcher thread, and reopens it after retriable errors. */
final class PageSplitReader<S extends SourceSplit> implements SplitReader<PageRecords<S>, S> {
    private final SplitScanner<S> scanner;
    private final RetryPolicy retryPolicy;
    private final Counter retryCounter;
    private final Deque<S> splits = new ArrayDeque<>();
    private boolean splitOpen;
    private @Nullable Thread fetchThread;
    private boolean aborted;

    PageSplitReader(SplitScanner<S> scanner, RetryPolicy retryPolicy, Counter retryCounter) {
        this.scanner = scanner;
        this.retryPolicy = retryPolicy;
        this.retryCounter = retryCounter;
    }

    @Override
    public RecordsWithSplitIds<PageRecords<S>> fetch() throws IOException {
        if (splits.isEmpty() || !beginFetch()) {
            return createEmptyRecords(Set.of());
        }
        try {
            Page<S> page = retryPolicy.call(this::fetchPage, retryCounter::inc).orElse(null);
            String splitId = splits.remove().splitId();
            if (page == null) {
                splitOpen = false;
                return createEmptyRecords(Set.of(splitId));
            }
            splits.addFirst(page.getRemainingSplit(page.getRowCount()));
            return new PageRecords<>(splitId, page);
        } catch (IOException e) {
            if (endFetch()) {
                throw e;
            }
            return createEmptyRecords(Set.of());
        } finally {
            endFetch();
        }
    }

    @Override
    public void handleSplitsChanges(SplitsChange<S> change) {
        splits.addAll(change.splits());
    }

    @Override
    public void wakeUp() {
        // A fetch returns after one page; only abort() may interrupt it.
    }

    @Override
    public void pauseOrResumeSplits(Collection<S> toPause, Collection<S> toResume) {
        // One split is read at a time, so watermark alignment pauses the reader as a whole.
    }

    @Override
    public void close() {
        // Flink closes an idle fetcher between splits; the connection stays open until abort().
    }

    /** Interrupts the running fetch, which Flink would otherwise await while the server hangs. */
    void abort() throws IOException {
        synchronized (this) {
            aborted = true;
            if (fetchThread != null) {
                fetchThread.interrupt();
            }
        }
        scanner.close();
    }

    private Optional<Page<S>> fetchPage() throws IOException {
        if (!splitOpen) {
            scanner.open(splits.element());
        }
        splitOpen = false;
        Page<S> page = scanner.fetchPage();
        splitOpen = true;
        return Optional.ofNullable(page);
    }

    private synchronized boolean beginFetch() {
        fetchThread = aborted ? null : Thread.currentThread();
        return !aborted;
    }

    private synchronized boolean endFetch() {
        fetchThread = null;
        if (aborted) {
            // Flink's element queue must not see the interrupt that was meant for the scanner.
            Thread.interrupted();
        }
        return !aborted;
    }

    private RecordsWithSplitIds<PageRecords<S>> createEmptyRecords(Set<String> finishedSplits) {
        return new RecordsBySplits<>(Map.of(), finishedSplits);
    }
}
