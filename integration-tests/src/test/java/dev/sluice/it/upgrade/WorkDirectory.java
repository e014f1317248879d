package dev.sluice.it.upgrade;

import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.apache.flink.util.FileUtils;

/** Exclusive use of {@link Fixture#WORK_ROOT}, which all builds on a machine share. */
final class WorkDirectory implements AutoCloseable {
    private static final Path LOCK_FILE = Path.of(Fixture.WORK_ROOT + ".lock");

    private final FileChannel lockChannel;

    /** Blocks while another process holds the lock, and then empties the directory. */
    WorkDirectory() throws IOException {
        try {
            Files.setPosixFilePermissions(
                    Files.createFile(LOCK_FILE), PosixFilePermissions.fromString("rw-rw-rw-"));
        } catch (FileAlreadyExistsException _) {
            // The file is never deleted, since two processes could then lock different files.
        }
        lockChannel = FileChannel.open(LOCK_FILE, WRITE);
        lockChannel.lock();
        FileUtils.deleteDirectory(Fixture.WORK_ROOT.toFile());
        Files.createDirectory(Fixture.WORK_ROOT);
    }

    static List<Path> listFiles(Path directory) throws IOException {
        try (Stream<Path> paths = Files.walk(directory)) {
            return paths.filter(Files::isRegularFile).toList();
        }
    }

    static void copyFiles(Path sourceDirectory, Path targetDirectory) throws IOException {
        for (Path file : listFiles(sourceDirectory)) {
            Path target = targetDirectory.resolve(sourceDirectory.relativize(file));
            Files.createDirectories(target.getParent());
            Files.copy(file, target);
        }
    }

    @Override
    public void close() throws IOException {
        try (lockChannel) {
            FileUtils.deleteDirectory(Fixture.WORK_ROOT.toFile());
        }
    }
}
