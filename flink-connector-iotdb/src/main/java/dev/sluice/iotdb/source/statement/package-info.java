/** Parses and reads the statement of scan.query. */
@NullMarked
package dev.sluice.iotdb.source.statement;

import org.jspecify.annotations.NullMarked;
