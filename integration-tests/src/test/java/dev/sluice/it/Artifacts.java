package dev.sluice.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.servers.ChildJvm;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/** The jars that tests submit to a cluster, and the files that their jobs write. */
public final class Artifacts {

    private Artifacts() {}

    /**
     * A connector's SQL jar. The system property {@code sluice.jars.root} names another built
     * checkout to take it from, such as that of an earlier release.
     */
    public static Path getShadedJar(String connector) {
        return Path.of(
                System.getProperty("sluice.jars.root", System.getProperty("sluice.root")),
                "flink-connector-" + connector,
                "target",
                "flink-sql-connector-%s-%s.jar"
                        .formatted(connector, System.getProperty("sluice.version")));
    }

    /** The ObHBase jar for OceanBase 3.x. */
    public static Path getOb3Jar() {
        return Path.of(getShadedJar("obhbase").toString().replaceFirst("\\.jar$", "-ob3.jar"));
    }

    public static Path[] getShadedJars() {
        return ConnectorFixture.listAll().stream()
                .map(fixture -> getShadedJar(fixture.getName()))
                .toArray(Path[]::new);
    }

    /** Returns {@link #getShadedJars} and {@link #getOb3Jar}. */
    public static List<Path> listAllJars() {
        return Stream.concat(Stream.of(getShadedJars()), Stream.of(getOb3Jar())).toList();
    }

    /** This module's test classes, for {@code flink run}. */
    public static synchronized String getOrCreateJobJar() {
        Path classes = ChildJvm.getCodeSourcePath(Artifacts.class);
        String jar =
                classes.resolveSibling("jobs-" + ProcessHandle.current().pid() + ".jar").toString();
        if (!Files.exists(Path.of(jar))) {
            assertThat(
                            ToolProvider.findFirst("jar")
                                    .orElseThrow()
                                    .run(
                                            System.out,
                                            System.err,
                                            "cf",
                                            jar,
                                            "-C",
                                            classes.toString(),
                                            "dev"))
                    .isZero();
        }
        return jar;
    }

    /** Returns the numbers that a file sink has committed, sorted and with any duplicates. */
    public static List<Long> readCommittedNumbers(Path directory) {
        if (!Files.exists(directory)) {
            return List.of();
        }
        List<Long> numbers = new ArrayList<>();
        try (DirectoryStream<Path> parts = Files.newDirectoryStream(directory, "part-*")) {
            for (Path part : parts) {
                Files.readAllLines(part).forEach(line -> numbers.add(Long.parseLong(line)));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return numbers.stream().sorted().toList();
    }

    /**
     * Asserts that {@code sortedIds} is 0 to {@code expectedCount - 1}, without printing the list.
     */
    public static void assertEachIdOnce(
            String description, List<Long> sortedIds, long expectedCount) {
        assertThat(sortedIds.stream().distinct().count())
                .as("distinct rows %s", description)
                .isEqualTo(expectedCount);
        assertThat(sortedIds.size()).as("rows %s", description).isEqualTo(expectedCount);
        assertThat(List.of(sortedIds.get(0), sortedIds.get(sortedIds.size() - 1)))
                .as("first and last row %s", description)
                .containsExactly(0L, expectedCount - 1);
    }
}
