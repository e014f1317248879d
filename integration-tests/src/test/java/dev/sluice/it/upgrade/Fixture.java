package dev.sluice.it.upgrade;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * A savepoint of one job, taken with the jars of one release.
 *
 * @param savepointFlinkVersion the Flink version that took the savepoint
 * @param restoreFlinkVersion the Flink version that restores it
 */
record Fixture(
        String release,
        Job job,
        Api api,
        String savepointFlinkVersion,
        String restoreFlinkVersion) {

    // Not FlinkClasspath's constants: Flink does not keep generated operator ids between its
    // versions.
    static final String FLINK_1 = "1.20.3";
    static final String FLINK_2 = "2.3.0";

    /** A pending Druid commit stores absolute paths, so the files must be here in every run. */
    static final Path WORK_ROOT = Path.of("/tmp/sluice-upgrade");

    static final Path RESOURCE_ROOT =
            Path.of(
                    System.getProperty("sluice.root", ""),
                    "integration-tests/src/test/resources/upgrade");

    enum Job {
        /** Bounded sources of all connectors, into Druid in each ingestion mode. */
        SCAN,
        /** Continuous IoTDB sources, directly into IoTDB and ObHBase. */
        INSERT,
        /** Continuous IoTDB sources, through an aggregation into IoTDB and ObHBase. */
        UPDATE
    }

    enum Api {
        /** A statement set, with generated operator ids. */
        SQL,
        /** The same statement set as a compiled plan. */
        PLAN,
        DATASTREAM
    }

    /** The fixtures that each release has. */
    static List<Fixture> listAll(String release) {
        List<Fixture> fixtures = new ArrayList<>();
        for (Job job : Job.values()) {
            for (String version : List.of(FLINK_1, FLINK_2)) {
                fixtures.add(new Fixture(release, job, Api.SQL, version, version));
                fixtures.add(new Fixture(release, job, Api.PLAN, version, version));
                if (job != Job.UPDATE) {
                    fixtures.add(new Fixture(release, job, Api.DATASTREAM, FLINK_1, version));
                }
            }
        }
        return fixtures;
    }

    /** Unique among all fixtures, and valid in datasource names, device paths and row keys. */
    String getId() {
        return ("upgrade_" + this).replaceAll("\\W", "_");
    }

    Path getResourceDirectory() {
        return RESOURCE_ROOT.resolve(toString());
    }

    Path getWorkDirectory() {
        return WORK_ROOT.resolve(toString());
    }

    /** The relative path of the fixture's directory. */
    @Override
    public String toString() {
        String versions =
                savepointFlinkVersion.equals(restoreFlinkVersion)
                        ? savepointFlinkVersion
                        : savepointFlinkVersion + "-to-" + restoreFlinkVersion;
        return release + "/" + (job + "-" + api).toLowerCase(Locale.ROOT) + "-" + versions;
    }
}
