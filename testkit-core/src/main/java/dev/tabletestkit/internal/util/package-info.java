/** Caches that are shared by all tests in a JVM. */
@NullMarked
package dev.tabletestkit.internal.util;

import org.jspecify.annotations.NullMarked;
