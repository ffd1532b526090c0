@NullMarked
package dev.tabletestkit.internal.runtime.direct.channel;

import org.jspecify.annotations.NullMarked;
