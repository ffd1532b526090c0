@NullMarked
package dev.tabletestkit.internal.runtime.direct.graph;

import org.jspecify.annotations.NullMarked;
