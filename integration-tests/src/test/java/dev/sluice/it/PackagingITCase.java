package dev.sluice.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.common.sink.writer.KeyOrderedSinkWriter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class PackagingITCase {
    private static final int JAVA_11 = 55;
    private static final int MAJOR_VERSION_OFFSET = 6;

    @ParameterizedTest
    @MethodSource("dev.sluice.it.Artifacts#listAllJars")
    void testJarContainsOnlyRelocatedJava11Classes(Path file) throws IOException {
        String connector = file.getFileName().toString().split("-")[3];
        Map<String, byte[]> classes = readClasses(file);

        assertThat(classes.keySet())
                .isNotEmpty()
                .allMatch(name -> name.matches("dev/sluice/(common|shaded|" + connector + ")/.*"))
                .noneMatch(name -> name.contains("/flink/"));
        classes.forEach((name, bytes) ->
                assertThat(ByteBuffer.wrap(bytes).getShort(MAJOR_VERSION_OFFSET))
                        .as(name)
                        .isLessThanOrEqualTo((short) JAVA_11));
    }

    @ParameterizedTest
    @MethodSource("dev.sluice.it.Artifacts#listAllJars")
    void testJarContainsNoticeAndLicense(Path file) throws IOException {
        try (JarFile jar = new JarFile(file.toFile())) {
            assertThat(
                            new String(
                                    jar.getInputStream(jar.getEntry("META-INF/NOTICE"))
                                            .readAllBytes(),
                                    UTF_8))
                    .startsWith("Sluice")
                    .contains("jackson-core");
            assertThat(jar.getEntry("META-INF/LICENSE")).isNotNull();
        }
    }

    /** In lib/, the first jar's copy of a class is loaded for all connectors. */
    @Test
    void testSharedClassesAreIdenticalInAllJars() throws IOException {
        Map<String, byte[]> firstCopies = new HashMap<>();
        for (Path file : Artifacts.getShadedJars()) {
            Map<String, byte[]> classes = readClasses(file);
            // Relocation rewrites its list of third-party class names; the feature is unused.
            classes.keySet().removeIf(name -> name.endsWith("/SubTypeValidator.class"));
            classes.forEach((name, bytes) ->
                    assertThat(bytes)
                            .as(name)
                            .isEqualTo(firstCopies.computeIfAbsent(name, first -> bytes)));
        }
        assertThat(firstCopies)
                .containsKey(KeyOrderedSinkWriter.class.getName().replace('.', '/') + ".class");
    }

    private static Map<String, byte[]> readClasses(Path file) throws IOException {
        Map<String, byte[]> classes = new HashMap<>();
        try (JarFile jar = new JarFile(file.toFile())) {
            for (JarEntry entry : Collections.list(jar.entries())) {
                if (entry.getName().endsWith(".class")) {
                    classes.put(entry.getName(), jar.getInputStream(entry).readAllBytes());
                }
            }
        }
        return classes;
    }
}
