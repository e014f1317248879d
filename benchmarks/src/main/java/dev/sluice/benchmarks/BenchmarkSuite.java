package dev.sluice.benchmarks;

/** One connector's cases. A suite starts a server only if one of its cases is selected. */
public interface BenchmarkSuite {

    void run(Report report) throws Exception;
}
