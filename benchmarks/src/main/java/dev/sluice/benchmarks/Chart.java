package dev.sluice.benchmarks;

import java.util.List;
import java.util.Locale;

/** Draws ratios as bars on a logarithmic scale, each with a tick at its target. */
final class Chart {
    private static final int LABEL_WIDTH = 560;
    private static final int PIXELS_PER_DECADE = 130;
    private static final int WIDTH = 1_050;
    private static final int ROW_HEIGHT = 20;
    private static final double MIN_RATIO = 0.5;

    private Chart() {}

    /** Shows the ratios that have a target, or all of them if none has. */
    static String renderSvg(List<Report.Ratio> allRatios) {
        boolean anyTarget = allRatios.stream().anyMatch(ratio -> ratio.target() > 0);
        List<Report.Ratio> ratios =
                allRatios.stream().filter(ratio -> !anyTarget || ratio.target() > 0).toList();
        int height = ROW_HEIGHT * (ratios.size() + 2);
        StringBuilder svg = new StringBuilder();
        appendLine(
                svg,
                "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' font-size='12'>",
                WIDTH,
                height);
        appendLine(svg, "<rect width='100%%' height='100%%' fill='white'/>");
        appendLine(
                svg,
                "<text x='8' y='14' font-weight='bold'>Speed as a multiple of the baseline's. A black tick is the target.</text>");
        for (int grid = 1; grid <= 1_000; grid *= 10) {
            appendLine(
                    svg,
                    "<path d='M%d %d V%d' stroke='#ccc'/><text x='%1$d' y='14' text-anchor='middle'>%dx</text>",
                    toXCoordinate(grid),
                    ROW_HEIGHT,
                    height,
                    grid);
        }
        int y = ROW_HEIGHT;
        for (Report.Ratio ratio : ratios) {
            y += ROW_HEIGHT;
            String label =
                    (ratio.name() + ": " + ratio.sluice() + " / " + ratio.baseline())
                            .replace("&", "&amp;")
                            .replace("<", "&lt;");
            appendLine(
                    svg,
                    "<text x='%d' y='%d' text-anchor='end'>%s</text>",
                    LABEL_WIDTH - 8,
                    y,
                    label);
            appendLine(
                    svg,
                    "<path d='M%d %d H%d' stroke-width='13' stroke='%s'/>",
                    LABEL_WIDTH,
                    y - 4,
                    toXCoordinate(ratio.value()),
                    ratio.value() >= ratio.target() ? "#3b82c4" : "#d9822b");
            if (ratio.target() > 0) {
                appendLine(
                        svg,
                        "<path d='M%d %d v17' stroke='black' stroke-width='2'/>",
                        toXCoordinate(ratio.target()),
                        y - 13);
            }
            appendLine(
                    svg,
                    "<text x='%d' y='%d'>%.2fx</text>",
                    toXCoordinate(Math.max(ratio.value(), ratio.target())) + 6,
                    y,
                    ratio.value());
        }
        return svg.append("</svg>\n").toString();
    }

    private static int toXCoordinate(double ratio) {
        return LABEL_WIDTH
                + (int) (PIXELS_PER_DECADE * Math.log10(Math.max(ratio, MIN_RATIO) / MIN_RATIO));
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
    private static void appendLine(StringBuilder svg, String format, Object... values) {
        svg.append(String.format(Locale.ROOT, format, values)).append('\n');
    }
}
