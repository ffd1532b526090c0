/** Tokenizes SQL text and maps tokens to their source locations. */
@NullMarked
package dev.tabletestkit.internal.util.sql;

import org.jspecify.annotations.NullMarked;
