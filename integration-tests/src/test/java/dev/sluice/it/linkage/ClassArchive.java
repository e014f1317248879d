package dev.sluice.it.linkage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.classfile.ClassFile;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** The classes of a jar or of a Java release, by internal name. They are parsed, never loaded. */
final class ClassArchive implements AutoCloseable {
    private static final Pattern JAR_ENTRY = Pattern.compile("(?!META-INF/)(.+)\\.class");

    /** The top directory of ct.sym lists the releases that have the file; B is Java 11. */
    private static final Pattern JAVA_11_ENTRY = Pattern.compile("\\w*B\\w*/[^/]+/(.+)\\.sig");

    private final ZipFile zip;
    private final Map<String, ZipEntry> entries = new HashMap<>();
    private final Map<String, ClassInfo> parsedClasses = new HashMap<>();

    private ClassArchive(Path file, Pattern entryPattern) {
        try {
            zip = new ZipFile(file.toFile());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        zip.stream()
                .forEach(entry -> {
                    Matcher matcher = entryPattern.matcher(entry.getName());
                    if (matcher.matches()) {
                        entries.put(matcher.group(1), entry);
                    }
                });
    }

    static ClassArchive openJar(Path jar) {
        return new ClassArchive(jar, JAR_ENTRY);
    }

    /** Opens the signatures that {@code javac --release 11} compiles against. */
    static ClassArchive openJava11Api() {
        return new ClassArchive(
                Path.of(System.getProperty("java.home"), "lib", "ct.sym"), JAVA_11_ENTRY);
    }

    Set<String> getClassNames() {
        return entries.keySet();
    }

    Optional<ClassInfo> findClass(String name) {
        return Optional.ofNullable(entries.get(name))
                .map(entry ->
                        parsedClasses.computeIfAbsent(
                                name, _ -> new ClassInfo(ClassFile.of().parse(readBytes(entry)))));
    }

    /** Returns the internal names of the providers in each file of META-INF/services. */
    Map<String, List<String>> getServiceProviders() {
        Map<String, List<String>> providers = new HashMap<>();
        zip.stream()
                .filter(entry -> entry.getName().matches("META-INF/services/.+"))
                .forEach(entry ->
                        providers.put(
                                entry.getName(),
                                new String(readBytes(entry), UTF_8)
                                        .lines()
                                        .map(line -> line.replaceFirst("#.*", "").strip())
                                        .filter(line -> !line.isEmpty())
                                        .map(line -> line.replace('.', '/'))
                                        .toList()));
        return providers;
    }

    @Override
    public void close() throws IOException {
        zip.close();
    }

    private byte[] readBytes(ZipEntry entry) {
        try (InputStream in = zip.getInputStream(entry)) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
