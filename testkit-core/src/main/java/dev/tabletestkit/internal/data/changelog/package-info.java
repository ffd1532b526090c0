/** The recorded output of a run, and diagnostics on its causes. */
@NullMarked
package dev.tabletestkit.internal.data.changelog;

import org.jspecify.annotations.NullMarked;
