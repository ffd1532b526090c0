@NullMarked
package dev.tabletestkit.internal.runtime.direct.state;

import org.jspecify.annotations.NullMarked;
