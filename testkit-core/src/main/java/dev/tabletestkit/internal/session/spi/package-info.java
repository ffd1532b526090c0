/** The session operations that the JUnit and CLI modules need beyond the public API. */
@NullMarked
package dev.tabletestkit.internal.session.spi;

import org.jspecify.annotations.NullMarked;
