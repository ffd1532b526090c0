/** Encodes and decodes messages with a table's real formats. */
@NullMarked
package dev.tabletestkit.internal.connector.format;

import org.jspecify.annotations.NullMarked;
