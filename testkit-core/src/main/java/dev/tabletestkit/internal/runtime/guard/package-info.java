/** Guards against checks that would pass vacuously, or on only part of the test's input. */
@NullMarked
package dev.tabletestkit.internal.runtime.guard;

import org.jspecify.annotations.NullMarked;
