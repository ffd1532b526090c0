/** Compares rows and schemas, and computes their differences. */
@NullMarked
package dev.tabletestkit.internal.report.diff;

import org.jspecify.annotations.NullMarked;
