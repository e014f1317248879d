/** Access to OceanBase through the HBase API, and error classification. */
@NullMarked
package dev.sluice.obhbase.client;

import org.jspecify.annotations.NullMarked;
