/** The DataStream API and the option parsers. Start at IoTDBSink or IoTDBSource. */
@NullMarked
package dev.sluice.iotdb;

import org.jspecify.annotations.NullMarked;
