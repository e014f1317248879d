package dev.sluice.servers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;

/**
 * Resolves class paths that are isolated from the project's. Each is a POM resource, which the
 * user's Maven resolves with the user's settings on first use.
 */
public final class ClasspathResolver {
    private static final String GOAL =
            "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:build-classpath";

    private ClasspathResolver() {}

    /**
     * Resolves the runtime jars of the resource {@code /classpaths/NAME.xml}.
     *
     * @param properties values for the POM's properties, each as {@code name=value}
     */
    public static synchronized List<Path> resolve(String name, String... properties) {
        try (InputStream resource =
                ClasspathResolver.class.getResourceAsStream("/classpaths/" + name + ".xml")) {
            String pom = new String(requireNonNull(resource, name).readAllBytes(), UTF_8);
            UUID version = UUID.nameUUIDFromBytes((pom + List.of(properties)).getBytes(UTF_8));
            Path cacheFile = getCacheDirectory().resolve(name + "-" + version + ".classpath");
            if (!Files.exists(cacheFile)
                    || !readClassPath(cacheFile).stream().allMatch(Files::exists)) {
                runMaven(pom, properties, cacheFile);
            }
            return readClassPath(cacheFile);
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot resolve the jars of " + name, e);
        }
    }

    private static Path getCacheDirectory() throws IOException {
        String cacheHome = System.getenv("XDG_CACHE_HOME");
        Path base =
                cacheHome == null
                        ? Path.of(System.getProperty("user.home"), ".cache")
                        : Path.of(cacheHome);
        return Files.createDirectories(base.resolve("sluice"));
    }

    private static List<Path> readClassPath(Path classPathFile) throws IOException {
        return Arrays.stream(Files.readString(classPathFile).strip().split(File.pathSeparator))
                .map(Path::of)
                .toList();
    }

    private static void runMaven(String pom, String[] properties, Path cacheFile)
            throws IOException {
        try (TempDirectory tempDirectory = new TempDirectory("maven")) {
            String mavenHome = System.getProperty("maven.home");
            Path output = tempDirectory.resolve("classpath");
            Path log = tempDirectory.resolve("maven.log");
            List<String> command = new ArrayList<>();
            command.add(mavenHome == null ? "mvn" : Path.of(mavenHome, "bin", "mvn").toString());
            command.addAll(
                    List.of(
                            "-B",
                            "-q",
                            "-f",
                            tempDirectory.writeFile("pom.xml", pom).toString(),
                            GOAL));
            command.addAll(List.of("-DincludeScope=runtime", "-Dmdep.outputFile=" + output));
            Arrays.stream(properties).forEach(property -> command.add("-D" + property));
            Process maven =
                    new ProcessBuilder(command)
                            .redirectErrorStream(true)
                            .redirectOutput(log.toFile())
                            .start();
            if (maven.onExit().join().exitValue() != 0) {
                throw new IOException("Maven failed:\n" + Files.readString(log));
            }
            // An atomic move, since another JVM may be reading the cache.
            Path tempFile = Files.createTempFile(cacheFile.getParent(), "classpath", ".part");
            Files.copy(output, tempFile, StandardCopyOption.REPLACE_EXISTING);
            Files.move(tempFile, cacheFile, StandardCopyOption.ATOMIC_MOVE);
        }
    }
}
