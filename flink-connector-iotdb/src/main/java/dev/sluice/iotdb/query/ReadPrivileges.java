package dev.sluice.iotdb.query;

import dev.sluice.iotdb.client.IoTDBServerException;
import dev.sluice.iotdb.client.Session;
import dev.sluice.iotdb.client.TreePaths;
import dev.sluice.iotdb.schema.DevicePattern;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The tree-model paths that a session's user may read. IoTDB omits all others from a result without
 * an error, so only the user's grants tell a forbidden path from an empty one.
 */
final class ReadPrivileges {
    private static final String SUPERUSER = "root";
    private static final int SCOPE_COLUMN = 1;
    private static final int PRIVILEGE_COLUMN = 2;

    private final String username;
    private final List<DevicePattern> dataScopes = new ArrayList<>();
    private final List<DevicePattern> schemaScopes = new ArrayList<>();

    private ReadPrivileges(String username) {
        this.username = username;
    }

    /** Any user may list their own grants, and the listing includes those of their roles. */
    static ReadPrivileges fetch(Session session) throws IOException {
        ReadPrivileges privileges = new ReadPrivileges(session.getUsername());
        if (privileges.username.equals(SUPERUSER)) {
            return privileges.grantAll();
        }
        try {
            session.query("LIST PRIVILEGES OF USER " + TreePaths.quote(privileges.username))
                    .forEach((block, row) ->
                            privileges.addGrant(
                                    block.getText(PRIVILEGE_COLUMN, row),
                                    block.getText(SCOPE_COLUMN, row)));
            return privileges;
        } catch (IoTDBServerException e) {
            // With an external authorizer such as OpenID, the login name need not be a listed user.
            return privileges.grantAll();
        }
    }

    /** Throws unless the user may read the data of at least a part of {@code devices}. */
    void requireReadData(DevicePattern devices) throws IOException {
        if (dataScopes.stream().noneMatch(scope -> scope.intersect(devices).isPresent())) {
            throw new IOException(
                    String.format(
                            "User '%1$s' has no READ_DATA privilege on %2$s, so IoTDB would return no rows."
                                    + " Check the path, or run GRANT READ ON %2$s TO USER %1$s.",
                            username, devices.formatGrantScope()));
        }
    }

    /** Throws unless {@link #canListReadableDevices}. */
    void requireReadSchema(DevicePattern devices) throws IOException {
        Optional<DevicePattern> hidden = findHiddenDevices(devices);
        if (hidden.isPresent()) {
            throw new IOException(
                    String.format(
                            "User '%1$s' may read the data of %2$s but not list its devices, so the scan"
                                    + " would omit their rows. Run GRANT READ_SCHEMA ON %2$s TO USER %1$s.",
                            username, hidden.get().formatGrantScope()));
        }
    }

    /** Returns whether READ_SCHEMA covers each of {@code devices} that READ_DATA covers. */
    boolean canListReadableDevices(DevicePattern devices) {
        return findHiddenDevices(devices).isEmpty();
    }

    private Optional<DevicePattern> findHiddenDevices(DevicePattern devices) {
        return dataScopes.stream()
                .flatMap(scope -> scope.intersect(devices).stream())
                .filter(readable ->
                        schemaScopes.stream().noneMatch(scope -> scope.contains(readable)))
                .findFirst();
    }

    private ReadPrivileges grantAll() {
        addGrant("READ_DATA", "root.**");
        addGrant("READ_SCHEMA", "root.**");
        return this;
    }

    /** A write privilege implies the read privilege of the same kind. */
    private void addGrant(String privilege, String scope) {
        if (privilege.equals("READ_DATA") || privilege.equals("WRITE_DATA")) {
            dataScopes.add(parseScope(scope));
        } else if (privilege.equals("READ_SCHEMA") || privilege.equals("WRITE_SCHEMA")) {
            schemaScopes.add(parseScope(scope));
        }
    }

    /** A grant's scope is a prefix followed by {@code .**}, or the path of one series. */
    private static DevicePattern parseScope(String scope) {
        List<String> levels = TreePaths.parseLevels(scope);
        return new DevicePattern(
                levels.subList(0, Math.max(0, levels.size() - 1)), scope.endsWith(".**"));
    }
}
