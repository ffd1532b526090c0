/** Parses and formats text tables as untyped lines and cells. */
@NullMarked
package dev.tabletestkit.internal.util.text;

import org.jspecify.annotations.NullMarked;
