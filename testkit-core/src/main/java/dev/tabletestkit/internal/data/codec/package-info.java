/** Converts Java values and text to a column's type without loss, and prints them back. */
@NullMarked
package dev.tabletestkit.internal.data.codec;

import org.jspecify.annotations.NullMarked;
