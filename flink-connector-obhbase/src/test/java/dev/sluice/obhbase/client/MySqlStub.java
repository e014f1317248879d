package dev.sluice.obhbase.client;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sluice.servers.PortAllocator;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Map;
import java.util.stream.Collectors;

/** The MySQL protocol for one login and SHOW PARAMETERS. Accepts any password. */
final class MySqlStub implements Closeable {
    private static final String OK = "\0\0\0\2\0\0\0";
    private static final String END = "\u00FE\0\0\2\0";
    private static final char QUERY = 3;
    private static final char QUIT = 1;

    /** Protocol 10, the version, a session, half a salt, 4.1 with plug-ins, UTF-8, and the rest. */
    private static final String GREETING =
            "\n5.7.25\0"
                    + "\1\0\0\0"
                    + "12345678\0"
                    + "\u000F\u00A2"
                    + "!\2\0"
                    + "\u0008\0"
                    + "\u0015"
                    + "\0".repeat(10)
                    + "123456789012\0"
                    + "mysql_native_password\0";

    private final ServerSocket listener =
            new ServerSocket(0, 0, InetAddress.getByName(PortAllocator.LOOPBACK));
    private final StringBuffer received = new StringBuffer();
    private final String configUrl;
    private int sequence;

    MySqlStub(String configUrl) throws IOException {
        this.configUrl = configUrl;
        new Thread(this::serve, "mysql-stub").start();
    }

    int getPort() {
        return listener.getLocalPort();
    }

    String getReceived() {
        return received.toString();
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }

    private void serve() {
        try (Socket socket = listener.accept()) {
            OutputStream out = socket.getOutputStream();
            send(out, GREETING);
            read(socket);
            send(out, OK);
            for (String command = read(socket); command.charAt(0) != QUIT; command = read(socket)) {
                if (command.startsWith(QUERY + "SHOW PARAMETERS")) {
                    sendRow(out, Map.of("name", "obconfig_url", "value", configUrl));
                } else if (command.contains("SELECT")) {
                    sendRow(
                            out,
                            Map.of(
                                    "max_allowed_packet",
                                    "65536",
                                    "time_zone",
                                    "+00:00",
                                    "auto_increment_increment",
                                    "1"));
                } else {
                    send(out, OK);
                }
            }
        } catch (IOException e) {
            received.append(e);
        }
    }

    private void sendRow(OutputStream out, Map<String, String> row) throws IOException {
        send(out, String.valueOf((char) row.size()));
        for (String name : row.keySet()) {
            // The catalog, no schema or table, the name twice, and a UTF-8 VARCHAR(255).
            send(
                    out,
                    prefixWithLength("def")
                            + "\0\0\0"
                            + prefixWithLength(name)
                            + prefixWithLength(name)
                            + "\f!\0\u00FF\0\0\0\u00FD\0\0\0\0\0");
        }
        send(out, END);
        send(
                out,
                row.values().stream()
                        .map(MySqlStub::prefixWithLength)
                        .collect(Collectors.joining()));
        send(out, END);
    }

    private String read(Socket socket) throws IOException {
        int header = Integer.reverseBytes(new DataInputStream(socket.getInputStream()).readInt());
        sequence = (header >>> 24) + 1;
        String packet =
                new String(socket.getInputStream().readNBytes(header & 0xFFFFFF), ISO_8859_1);
        received.append(packet);
        return packet;
    }

    private void send(OutputStream out, String packet) throws IOException {
        new DataOutputStream(out)
                .writeInt(Integer.reverseBytes(sequence++ << 24 | packet.length()));
        out.write(packet.getBytes(ISO_8859_1));
    }

    private static String prefixWithLength(String text) {
        return (char) text.length() + text;
    }
}
