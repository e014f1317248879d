package dev.sluice.druid.sink.task;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.common.config.ListParser;
import dev.sluice.druid.client.JsonMappers;
import dev.sluice.druid.client.model.Granularity;
import dev.sluice.druid.schema.DruidColumn;
import dev.sluice.druid.schema.DruidType;
import dev.sluice.druid.schema.TimeColumn;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.annotation.Internal;

/** Builds a task's {@code dataSchema}: the dimensions and the rollup metrics. */
@Internal
public final class DataSchemaBuilder {
    private static final Pattern METRIC =
            Pattern.compile(
                    "(?i)`?([^=`]+?)`?\\s*=\\s*(?:count(?:\\s*\\(\\s*[*1]?\\s*\\))?|(sum|min|max)\\s*\\(\\s*`?(.+?)`?\\s*\\))");

    private final List<DruidColumn> columns;
    private final Map<String, ObjectNode> metrics = new LinkedHashMap<>();
    private final Set<String> rolledUp = new HashSet<>();

    public DataSchemaBuilder(List<DruidColumn> columns) {
        this.columns = columns;
    }

    /** Throws {@link IllegalArgumentException} if {@code list} has an invalid metric. */
    public DataSchemaBuilder withMetrics(String list) {
        ListParser.split(list).forEach(this::addMetric);
        for (DruidColumn column : columns) {
            if (metrics.containsKey(column.getName()) && !rolledUp.contains(column.getName())) {
                throw new IllegalArgumentException(
                        "The metric '"
                                + column.getName()
                                + "' has the name of a dimension. Rename it.");
            }
        }
        return this;
    }

    public String toJson(Granularity segments, Granularity queries) {
        ObjectNode schema = JsonMappers.createObject();
        schema.putObject("timestampSpec")
                .put("column", TimeColumn.DRUID_NAME)
                .put("format", "millis");
        ArrayNode dimensions = schema.putObject("dimensionsSpec").putArray("dimensions");
        columns.stream()
                .filter(column -> !rolledUp.contains(column.getName()))
                .map(DruidColumn::toDimensionSpec)
                .forEach(dimensions::add);
        schema.putArray("metricsSpec").addAll(metrics.values());
        schema.putObject("granularitySpec")
                .put("segmentGranularity", segments.name())
                .put("queryGranularity", queries.name())
                .put("rollup", !metrics.isEmpty());
        return schema.toString();
    }

    private void addMetric(String text) {
        Matcher matcher = METRIC.matcher(text.strip());
        if (!matcher.matches()) {
            throw new IllegalArgumentException(
                    "'"
                            + text
                            + "' is not a metric. Write name=count, name=sum(column), name=min(column) or name=max(column).");
        }
        ObjectNode metric = JsonMappers.createTyped("count");
        if (matcher.group(2) != null) {
            DruidColumn input =
                    columns.stream()
                            .filter(column ->
                                    column.getName().equals(matcher.group(3))
                                            && column.getDruidType().isNumber())
                            .findAny()
                            .orElseThrow(() ->
                                    new IllegalArgumentException(
                                            "There is no numeric column '"
                                                    + matcher.group(3)
                                                    + "'."));
            String function = matcher.group(2).toLowerCase(Locale.ROOT);
            metric.put(
                            "type",
                            (input.getDruidType() == DruidType.LONG ? "long" : "double")
                                    + Character.toUpperCase(function.charAt(0))
                                    + function.substring(1))
                    .put("fieldName", input.getName());
            rolledUp.add(input.getName());
        }
        String name = DruidColumn.checkName(matcher.group(1));
        if (metrics.put(name, metric.put("name", name)) != null) {
            throw new IllegalArgumentException("Two metrics are named '" + name + "'.");
        }
    }
}
