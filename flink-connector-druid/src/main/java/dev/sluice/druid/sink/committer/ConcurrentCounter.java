package dev.sluice.druid.sink.committer;

import java.util.concurrent.atomic.LongAdder;
import org.apache.flink.metrics.Counter;

/** A thread-safe counter. Flink's own is not public API. */
final class ConcurrentCounter implements Counter {
    private final LongAdder count = new LongAdder();

    @Override
    public void inc() {
        count.increment();
    }

    @Override
    public void inc(long amount) {
        count.add(amount);
    }

    @Override
    public void dec() {
        count.decrement();
    }

    @Override
    public void dec(long amount) {
        count.add(-amount);
    }

    @Override
    public long getCount() {
        return count.sum();
    }
}
