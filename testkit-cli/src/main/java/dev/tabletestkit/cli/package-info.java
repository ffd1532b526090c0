/** The command {@code tabletestkit}. Nothing here is an API. */
@NullMarked
package dev.tabletestkit.cli;

import org.jspecify.annotations.NullMarked;
