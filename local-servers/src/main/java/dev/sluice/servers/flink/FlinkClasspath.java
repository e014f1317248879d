package dev.sluice.servers.flink;

import dev.sluice.servers.ClasspathResolver;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.StreamSupport;

/**
 * The jars of a Flink release.
 *
 * @param lib the jars in a distribution's {@code lib/}
 * @param sqlClient the additional jars of the SQL client
 */
public record FlinkClasspath(List<Path> lib, List<Path> sqlClient) {
    public static final String FLINK_1 = "1.20.3";
    public static final String FLINK_2 = "2.3.0";

    /** Uses {@code FLINK_HOME} if its major version matches {@code version}, otherwise Maven. */
    public static FlinkClasspath of(String version) {
        String home = System.getenv("FLINK_HOME");
        String distJar = "flink-dist-" + version.substring(0, version.indexOf('.')) + ".*.jar";
        if (home != null && !listJars(Path.of(home, "lib"), distJar).isEmpty()) {
            return new FlinkClasspath(
                    listJars(Path.of(home, "lib"), "*.jar"),
                    listJars(Path.of(home, "opt"), "flink-{sql-client,sql-gateway,python}*.jar"));
        }
        return new FlinkClasspath(
                ClasspathResolver.resolve("flink", "flink.version=" + version), List.of());
    }

    private static List<Path> listJars(Path directory, String glob) {
        try (DirectoryStream<Path> jars = Files.newDirectoryStream(directory, glob)) {
            return StreamSupport.stream(jars.spliterator(), false).sorted().toList();
        } catch (IOException e) {
            throw new UncheckedIOException("FLINK_HOME is not a Flink distribution.", e);
        }
    }
}
