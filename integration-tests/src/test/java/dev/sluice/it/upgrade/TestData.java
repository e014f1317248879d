package dev.sluice.it.upgrade;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingLong;

import dev.sluice.it.upgrade.SqlJobs.ContinuousSink;
import dev.sluice.it.upgrade.TableOptions.ScanSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The jobs' input and expected output. The checked-in savepoints store offsets in this input. */
final class TestData {
    static final int SCAN_SPLIT_ROW_COUNT = 200;

    /** 2024-02-01T00:00:00Z. */
    private static final long START_MILLIS = 1_706_745_600_000L;

    private static final long DAY_MILLIS = 86_400_000;

    record InputRow(long time, String device, long value) {}

    /** Four splits in each database: four days, and four ranges of the device as the row key. */
    static final List<InputRow> SCAN_ROWS =
            IntStream.range(0, 4 * SCAN_SPLIT_ROW_COUNT)
                    .mapToObj(id ->
                            new InputRow(
                                    START_MILLIS + id * DAY_MILLIS / SCAN_SPLIT_ROW_COUNT,
                                    "k%03d".formatted(id),
                                    id))
                    .toList();

    /** Each device has rows below and inside the lateness window of 10 s. */
    static final List<InputRow> ROWS_BEFORE_SAVEPOINT =
            createRows(List.of(0, 1, 2, 3), List.of(5, 10, 20, 25));

    /** A late and a new row for devices 0 to 2, no row for device 3, and the new device 4. */
    static final List<InputRow> ROWS_AFTER_SAVEPOINT =
            Stream.concat(
                            createRows(List.of(0, 1, 2), List.of(22, 30)).stream(),
                            createRows(List.of(4), List.of(1)).stream())
                    .toList();

    private TestData() {}

    /** IoTDB's form of {@link #SCAN_ROWS}, in which two devices share the rows. */
    static List<InputRow> getIoTDBScanRows(String pathPrefix) {
        return SCAN_ROWS.stream()
                .map(row ->
                        new InputRow(row.time(), pathPrefix + "d" + row.value() % 2, row.value()))
                .toList();
    }

    /** The rows that a source emits. A {@code scan.query} gives each device's full path. */
    static List<InputRow> getExpectedScanRows(ScanSource source) {
        return switch (source.name()) {
            case "iotdb_table" -> getIoTDBScanRows("");
            case "iotdb_query" ->
                    getIoTDBScanRows(
                            TableOptions.IOTDB_PATH_PREFIX + TableOptions.SCAN_INPUT + ".");
            default -> SCAN_ROWS;
        };
    }

    /**
     * The rows that a continuous job writes, each as {@code KEY, VALUE}.
     *
     * @param processedRows the input that the job's initial state covers
     * @param newRows the input that the job reads
     */
    static List<String> getContinuousOutput(
            Fixture fixture, List<InputRow> processedRows, List<InputRow> newRows) {
        Map<String, Long> sums =
                Stream.concat(processedRows.stream(), newRows.stream())
                        .collect(groupingBy(InputRow::device, summingLong(InputRow::value)));
        List<InputRow> outputRows =
                fixture.job() == Fixture.Job.INSERT
                        ? newRows
                        : newRows.stream()
                                .map(InputRow::device)
                                .distinct()
                                .map(device -> new InputRow(START_MILLIS, device, sums.get(device)))
                                .toList();
        List<String> output = new ArrayList<>();
        for (ContinuousSink sink : ContinuousSink.listAll(fixture)) {
            for (InputRow row : outputRows) {
                output.add(
                        "%s.%s.%s.%d, %d"
                                .formatted(
                                        fixture.getId(),
                                        sink.getName(),
                                        row.device(),
                                        row.time(),
                                        row.value()));
            }
        }
        return output;
    }

    private static List<InputRow> createRows(List<Integer> deviceIndexes, List<Integer> seconds) {
        List<InputRow> rows = new ArrayList<>();
        for (int index : deviceIndexes) {
            for (int second : seconds) {
                rows.add(
                        new InputRow(
                                START_MILLIS + 1_000L * second,
                                "d" + index,
                                100L * index + second));
            }
        }
        return rows;
    }
}
