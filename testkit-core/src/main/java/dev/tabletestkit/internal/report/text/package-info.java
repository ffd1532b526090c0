/** Formats differences as failure messages. */
@NullMarked
package dev.tabletestkit.internal.report.text;

import org.jspecify.annotations.NullMarked;
