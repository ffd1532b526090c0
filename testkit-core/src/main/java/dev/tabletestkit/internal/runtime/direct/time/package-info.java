@NullMarked
package dev.tabletestkit.internal.runtime.direct.time;

import org.jspecify.annotations.NullMarked;
