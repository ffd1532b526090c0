/** Internal classes that the JUnit launcher must be able to load. Not for use in tests. */
@NullMarked
package dev.tabletestkit.junit5.internal;

import org.jspecify.annotations.NullMarked;
