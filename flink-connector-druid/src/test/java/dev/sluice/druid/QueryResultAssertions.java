package dev.sluice.druid;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.servers.Polling;
import dev.sluice.servers.druid.DruidTestClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Runs the same queries on two datasources with the rows of {@link SqlSourceITCase}. */
final class QueryResultAssertions {
    private static final String SUMS =
            "'aggregations':[{'type':'count','name':'n'},{'type':'longSum','name':'ids','fieldName':'id'},{'type':'floatMax','name':'top','fieldName':'f'}]";
    private static final List<String> FILTERS =
            List.of(
                    "{'type':'true'}",
                    "{'type':'null','column':'s'}",
                    "{'type':'null','column':'d'}",
                    "{'type':'in','dimension':'s','values':['','温度😀','ｚ']}",
                    "{'type':'range','column':'s','matchValueType':'STRING','lower':'v5','upper':'ｚ','upperOpen':true}",
                    "{'type':'range','column':'small','matchValueType':'LONG','lower':4000}");

    private QueryResultAssertions() {}

    static void assertEqualResults(DruidTestClient druid, String byTask, String bySegment) {
        List<Object> expected = runQueries(druid, byTask);
        assertThat(runQueries(druid, bySegment)).isEqualTo(expected);

        for (String datasource : List.of(byTask, bySegment)) {
            druid.awaitTaskSuccess(
                    druid.submitCompaction(datasource, "2024-01-01/2025-01-01", "year"));
            Polling.await("the compacted segment", Duration.ofMinutes(2))
                    .until(() ->
                            druid.queryNative(datasource, "segmentMetadata", "'analysisTypes':[]")
                                            .size()
                                    == 1);

            assertThat(runQueries(druid, datasource)).isEqualTo(expected);
        }
    }

    private static List<Object> runQueries(DruidTestClient druid, String datasource) {
        List<Object> results = new ArrayList<>();
        for (String filter : FILTERS) {
            JsonNode groups =
                    druid.queryNative(
                            datasource,
                            "groupBy",
                            "'dimensions':['s','flag'],'filter':" + filter + "," + SUMS);
            Set<JsonNode> rows = new HashSet<>();
            druid.queryNative(datasource, "scan", "'filter':" + filter)
                    .forEach(batch -> batch.path("events").forEach(rows::add));
            assertThat(rows).isNotEmpty();
            results.add(List.of(groups, rows));
        }
        return results;
    }
}
