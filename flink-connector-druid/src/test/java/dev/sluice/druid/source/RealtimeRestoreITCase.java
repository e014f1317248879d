package dev.sluice.druid.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.common.config.OptionReader;
import dev.sluice.common.config.TableDefinition;
import dev.sluice.common.config.TemplateVariables;
import dev.sluice.common.source.reader.Page;
import dev.sluice.common.testing.SqlRunner;
import dev.sluice.druid.DruidOptions;
import dev.sluice.druid.SourceConfigParser;
import dev.sluice.druid.TestDruid;
import dev.sluice.druid.client.model.Interval;
import dev.sluice.druid.client.model.Segment;
import dev.sluice.druid.client.model.SegmentDescriptor;
import dev.sluice.druid.sink.IngestionMode;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.types.logical.BigIntType;
import org.apache.flink.table.types.logical.RowType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Resumes a realtime split whose state has no checksum, with a published segment as its data. */
@Execution(ExecutionMode.CONCURRENT)
class RealtimeRestoreITCase {
    @Test
    void testSplitWithoutChecksumResumesAtItsRowCountAndGetsAValidChecksum() throws Exception {
        String datasource = TestDruid.createUniqueName();
        StreamExecutionEnvironment job = SqlRunner.createEnvironment("parallelism.default", "1");
        job.fromSequence(0, 9)
                .sinkTo(
                        TestDruid.createIdSink(
                                TestDruid.createOptions(IngestionMode.SEGMENTS, datasource)));
        job.execute();
        SegmentDescriptor descriptor =
                new Segment(TestDruid.API.getSegments(datasource).get(0)).getDescriptor();
        RowType type = new RowType(List.of(new RowType.RowField("id", new BigIntType())));
        Map<String, String> options =
                Map.of("url", TestDruid.URL, "datasource", datasource, "scan.fetch-size", "3");
        DruidSourceConfig config =
                SourceConfigParser.parse(
                        new TableDefinition(
                                OptionReader.of(options, DruidOptions.ALL),
                                type,
                                List.of(),
                                TemplateVariables.NONE,
                                ZoneOffset.UTC));

        try (DruidSplitScanner scanner =
                new DruidSplitScanner(
                        config, new ScanSpec(type, Interval.ETERNITY, null, Long.MAX_VALUE))) {
            scanner.open(new DruidSplit(descriptor, true, 4, null));
            Page<DruidSplit> page = scanner.fetchPage();
            assertThat(page.getRow(0).getLong(0)).isEqualTo(4);

            DruidSplit remainingSplit = page.getRemainingSplit(1);
            assertThat(remainingSplit.checksum).isNotNull();
            scanner.open(remainingSplit);
            assertThat(scanner.fetchPage().getRow(0).getLong(0)).isEqualTo(5);
        }
    }
}
