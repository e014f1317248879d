package dev.sluice.it;

import dev.sluice.servers.druid.LocalDruid;
import dev.sluice.servers.iotdb.LocalIoTDB;
import dev.sluice.servers.obhbase.FakeObkvServer;

/** One server of each database. Each starts on first use and ends with the test JVM. */
public final class SharedServers {

    private SharedServers() {}

    public static LocalIoTDB getIoTDB() {
        return IoTDBHolder.SERVER;
    }

    public static LocalDruid getDruid() {
        return DruidHolder.SERVER;
    }

    /** Returns a fake OBKV server whose password is {@link ConnectorFixture#PASSWORD}. */
    public static FakeObkvServer getObkv() {
        return ObkvHolder.SERVER;
    }

    private static final class IoTDBHolder {
        static final LocalIoTDB SERVER = LocalIoTDB.start();
    }

    private static final class DruidHolder {
        static final LocalDruid SERVER = LocalDruid.start();
    }

    private static final class ObkvHolder {
        static final FakeObkvServer SERVER = FakeObkvServer.start("4.3.5.3");

        static {
            SERVER.changePassword(ConnectorFixture.PASSWORD);
        }
    }
}
