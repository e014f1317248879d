package dev.sluice.servers;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;

/**
 * The main class of every child JVM. It halts the child at the end of its standard input, which the
 * operating system closes whenever the parent process terminates.
 */
public final class ChildProcessLauncher {

    private ChildProcessLauncher() {}

    /** Arguments: the application's main class, followed by its arguments. */
    public static void main(String[] args) throws ReflectiveOperationException {
        InputStream parentInput = System.in;
        System.setIn(InputStream.nullInputStream());
        Thread watcher = new Thread(() -> haltAtEndOfStream(parentInput), "parent-process-watcher");
        watcher.setDaemon(true);
        watcher.start();
        Class.forName(args[0])
                .getMethod("main", String[].class)
                .invoke(null, (Object) Arrays.copyOfRange(args, 1, args.length));
    }

    private static void haltAtEndOfStream(InputStream parentInput) {
        try {
            parentInput.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            System.err.println("Cannot read from the parent process: " + e);
        }
        ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
        Runtime.getRuntime().halt(1);
    }
}
