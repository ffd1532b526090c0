@NullMarked
package dev.tabletestkit.internal.runtime.direct.task;

import org.jspecify.annotations.NullMarked;
