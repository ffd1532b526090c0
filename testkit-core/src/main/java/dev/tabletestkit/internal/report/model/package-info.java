/** A failure as data, and its rendering as an exception's message. */
@NullMarked
package dev.tabletestkit.internal.report.model;

import org.jspecify.annotations.NullMarked;
