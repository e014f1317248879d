package dev.sluice.common.lineage;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.streaming.api.lineage.LineageDataset;
import org.apache.flink.streaming.api.lineage.LineageDatasetFacet;
import org.apache.flink.streaming.api.lineage.LineageVertex;
import org.apache.flink.streaming.api.lineage.SourceLineageVertex;

/** Builds lineage vertices from a namespace such as {@code iotdb://host:6667} and dataset names. */
@Internal
public final class LineageVertices {

    private LineageVertices() {}

    public static LineageVertex forSink(String namespace, String name) {
        return () -> List.of(createDataset(namespace, name));
    }

    public static SourceLineageVertex forSource(
            String namespace, List<String> names, Boundedness boundedness) {
        return new SourceLineageVertex() {
            @Override
            public Boundedness boundedness() {
                return boundedness;
            }

            @Override
            public List<LineageDataset> datasets() {
                return names.stream()
                        .map(name -> createDataset(namespace, name))
                        .collect(Collectors.toList());
            }
        };
    }

    private static LineageDataset createDataset(String namespace, String name) {
        return new LineageDataset() {
            @Override
            public String name() {
                return name;
            }

            @Override
            public String namespace() {
                return namespace;
            }

            @Override
            public Map<String, LineageDatasetFacet> facets() {
                return Map.of();
            }
        };
    }
}
