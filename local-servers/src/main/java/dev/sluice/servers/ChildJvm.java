package dev.sluice.servers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A restartable child JVM with its own working directory and log file. */
public final class ChildJvm implements AutoCloseable {
    private static final Duration START_TIMEOUT = Duration.ofMinutes(4);
    private static final int LOG_LINES_IN_ERRORS = 40;

    private final Path workingDirectory;
    private final ProcessBuilder builder;
    private @Nullable Process process;

    /**
     * Prepares the JVM without starting it.
     *
     * @param command the main class and its arguments
     */
    public ChildJvm(
            Path workingDirectory,
            List<Path> classPath,
            List<String> jvmOptions,
            List<String> command) {
        this.workingDirectory = workingDirectory;
        List<String> commandLine = new ArrayList<>();
        commandLine.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        commandLine.add("-Djava.io.tmpdir=" + workingDirectory.resolve("tmp"));
        commandLine.add("--enable-native-access=ALL-UNNAMED");
        commandLine.add("--sun-misc-unsafe-memory-access=allow");
        commandLine.add("-Djava.net.preferIPv4Stack=true");
        commandLine.add("-XX:-UsePerfData");
        commandLine.add("-XX:ReservedCodeCacheSize=240m");
        // Tests turn the optimizing compiler off: it costs short-lived JVMs more than it saves.
        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(option -> option.startsWith("-XX:TieredStopAtLevel"))
                .forEach(commandLine::add);
        commandLine.addAll(jvmOptions);
        commandLine.add(ChildProcessLauncher.class.getName());
        commandLine.addAll(command);
        builder =
                new ProcessBuilder(commandLine)
                        .directory(workingDirectory.toFile())
                        .redirectErrorStream(true)
                        .redirectOutput(getLogFile().toFile());
        builder.environment()
                .put(
                        "CLASSPATH",
                        Stream.concat(classPath.stream(), Stream.of(getLauncherDirectory()))
                                .map(Path::toString)
                                .collect(Collectors.joining(File.pathSeparator)));
    }

    /** Returns the jar or directory that {@code type} was loaded from. */
    public static Path getCodeSourcePath(Class<?> type) {
        return Path.of(
                URI.create(type.getProtectionDomain().getCodeSource().getLocation().toString()));
    }

    /** Returns the options that open {@code packages} of {@code java.base} to reflection. */
    public static List<String> createAddOpensOptions(String... packages) {
        return Arrays.stream(packages)
                .map(name -> "--add-opens=java.base/" + name + "=ALL-UNNAMED")
                .toList();
    }

    public ChildJvm withEnvironment(String name, String value) {
        builder.environment().put(name, value);
        return this;
    }

    /** Starts the JVM with an empty log, unless it is running. */
    public synchronized ChildJvm start() {
        if (!isAlive()) {
            try {
                Files.createDirectories(workingDirectory.resolve("tmp"));
                copyLauncherClass();
                process = builder.start();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return this;
    }

    public synchronized boolean isAlive() {
        return process != null && process.isAlive();
    }

    public synchronized ProcessHandle getProcessHandle() {
        return getProcess().toHandle();
    }

    /** Waits for {@code condition}; fails with the log's tail if the JVM exits first. */
    public void awaitCondition(String description, BooleanSupplier condition) {
        Polling.await(description + " (see " + getLogFile() + ")", START_TIMEOUT)
                .until(() -> {
                    boolean alive = isAlive();
                    if (condition.getAsBoolean()) {
                        return true;
                    }
                    if (!alive) {
                        throw new IllegalStateException(
                                "The JVM exited while waiting for "
                                        + description
                                        + ":\n"
                                        + readLogTail());
                    }
                    return false;
                });
    }

    public void awaitLog(String regex) {
        Pattern pattern = Pattern.compile(regex);
        awaitCondition("'" + regex + "' in the log", () -> pattern.matcher(readLog()).find());
    }

    /** Waits for the JVM to exit, and returns its exit code. */
    public int awaitExit(Duration timeout) {
        Polling.await("the JVM to exit (see " + getLogFile() + ")", timeout)
                .until(() -> !isAlive());
        return getProcess().exitValue();
    }

    public Path getLogFile() {
        return workingDirectory.resolve("out.log");
    }

    public String readLog() {
        try {
            return new String(Files.readAllBytes(getLogFile()), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public String readLogTail() {
        List<String> lines = readLog().lines().toList();
        return String.join(
                "\n", lines.subList(Math.max(0, lines.size() - LOG_LINES_IN_ERRORS), lines.size()));
    }

    /** Sends SIGKILL to the JVM and its descendants, and waits for its exit. Keeps its files. */
    public synchronized void kill() {
        if (process != null) {
            List<ProcessHandle> descendants = process.descendants().toList();
            process.destroyForcibly().onExit().join();
            descendants.forEach(ProcessHandle::destroyForcibly);
        }
    }

    @Override
    public void close() {
        kill();
    }

    private Path getLauncherDirectory() {
        return workingDirectory.resolve("launcher");
    }

    /** Copies only the main class, so that no other class of this module is on the class path. */
    private void copyLauncherClass() throws IOException {
        String resourceName = ChildProcessLauncher.class.getName().replace('.', '/') + ".class";
        Path target = getLauncherDirectory().resolve(resourceName);
        Files.createDirectories(target.getParent());
        try (InputStream bytes =
                ChildProcessLauncher.class.getResourceAsStream("/" + resourceName)) {
            Files.write(target, requireNonNull(bytes, resourceName).readAllBytes());
        }
    }

    private synchronized Process getProcess() {
        return requireNonNull(process, "The JVM has not been started.");
    }
}
