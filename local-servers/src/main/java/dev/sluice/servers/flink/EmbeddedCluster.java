package dev.sluice.servers.flink;

import dev.sluice.servers.PortAllocator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.client.deployment.executors.PipelineExecutorUtils;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.core.execution.PipelineExecutor;
import org.apache.flink.core.execution.PipelineExecutorFactory;
import org.apache.flink.core.execution.PipelineExecutorServiceLoader;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.runtime.minicluster.MiniClusterJobClient;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.jspecify.annotations.Nullable;

/**
 * One Flink cluster inside this JVM, for all of its jobs. Flink's local executor would start a
 * cluster for each job, which takes longer than most jobs here do.
 */
public final class EmbeddedCluster {
    private static final String NAME = "sluice-embedded";
    private static final int SLOT_COUNT = 64;

    private static @Nullable MiniCluster sharedCluster;

    private EmbeddedCluster() {}

    /**
     * Returns a job configuration with a parallelism of 2 and no restarts, so that a failure
     * terminates the job.
     *
     * @param settings additional options, as alternating keys and values
     */
    public static Configuration createJobConfiguration(String... settings) {
        Configuration config = new Configuration();
        config.setString("parallelism.default", "2");
        config.setString("restart-strategy.type", "none");
        for (int i = 0; i < settings.length; i += 2) {
            config.setString(settings[i], settings[i + 1]);
        }
        return config;
    }

    /** The cluster starts with the first job, and stops when the JVM exits. */
    public static StreamExecutionEnvironment createEnvironment(Configuration jobConfiguration) {
        Configuration config =
                new Configuration(jobConfiguration)
                        .set(DeploymentOptions.TARGET, NAME)
                        .set(DeploymentOptions.ATTACHED, true);
        return new StreamExecutionEnvironment(new Executors(), config, null);
    }

    /** Returns the configuration that binds a cluster to the loopback interface. */
    public static Configuration createLoopbackConfiguration() {
        Configuration config = new Configuration();
        for (String key :
                List.of("rest.bind-address", "jobmanager.bind-host", "taskmanager.bind-host")) {
            config.setString(key, PortAllocator.LOOPBACK);
        }
        config.setString("rest.bind-port", "0");
        return config;
    }

    private static synchronized MiniCluster getOrStartCluster() throws Exception {
        if (sharedCluster == null) {
            Configuration config = createLoopbackConfiguration();
            // Managed memory is divided evenly among the slots, and allocated lazily.
            config.setString("taskmanager.memory.managed.size", 64 * SLOT_COUNT + " mb");
            config.setString("taskmanager.memory.network.min", "256 mb");
            config.setString("taskmanager.memory.network.max", "256 mb");
            MiniCluster cluster =
                    new MiniCluster(
                            new MiniClusterConfiguration.Builder()
                                    .setConfiguration(config)
                                    .setNumSlotsPerTaskManager(SLOT_COUNT)
                                    .build());
            cluster.start();
            Runtime.getRuntime()
                    .addShutdownHook(
                            new Thread(() ->
                                    cluster.closeAsync().exceptionally(ignored -> null).join()));
            sharedCluster = cluster;
        }
        return sharedCluster;
    }

    /** Provides the executor that submits jobs to the shared cluster. */
    private static final class Executors
            implements PipelineExecutorServiceLoader, PipelineExecutorFactory {
        @Override
        public PipelineExecutorFactory getExecutorFactory(Configuration config) {
            return this;
        }

        @Override
        public Stream<String> getExecutorNames() {
            return Stream.of(NAME);
        }

        @Override
        public String getName() {
            return NAME;
        }

        @Override
        public boolean isCompatibleWith(Configuration config) {
            return true;
        }

        @Override
        public PipelineExecutor getExecutor(Configuration ignored) {
            return (pipeline, config, loader) -> {
                MiniCluster cluster = getOrStartCluster();
                return cluster.submitJob(
                                PipelineExecutorUtils.getJobGraph(pipeline, config, loader))
                        .thenApply(job ->
                                new MiniClusterJobClient(
                                        job.getJobID(),
                                        cluster,
                                        loader,
                                        MiniClusterJobClient.JobFinalizationBehavior.NOTHING));
            };
        }
    }
}
