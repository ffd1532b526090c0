/** The per-test session: the tables, timeline and jobs behind the public API. */
@NullMarked
package dev.tabletestkit.internal.session;

import org.jspecify.annotations.NullMarked;
