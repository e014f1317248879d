package dev.sluice.servers;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.apache.flink.util.FileUtils;

/** A temporary directory that is deleted on {@link #close} or when the JVM exits. */
public final class TempDirectory implements AutoCloseable {
    private final Path root;
    private final Deque<ChildJvm> jvms = new ConcurrentLinkedDeque<>();

    public TempDirectory(String name) {
        try {
            root = Files.createTempDirectory("sluice-" + name + "-");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    public Path resolve(String name) {
        return root.resolve(name);
    }

    /** Writes a text file, and creates its parent directories. */
    public Path writeFile(String name, String text) {
        Path file = resolve(name);
        try {
            Files.createDirectories(file.getParent());
            return Files.writeString(file, text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Creates a JVM in the subdirectory {@code name}. It is killed before that is deleted. */
    public ChildJvm createJvm(
            String name, List<Path> classPath, List<String> jvmOptions, List<String> command) {
        ChildJvm jvm = new ChildJvm(resolve(name), classPath, jvmOptions, command);
        jvms.push(jvm);
        return jvm;
    }

    @Override
    public synchronized void close() {
        jvms.forEach(ChildJvm::kill);
        try {
            FileUtils.deleteDirectory(root.toFile());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
