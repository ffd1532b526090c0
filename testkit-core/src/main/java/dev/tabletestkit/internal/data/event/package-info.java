/** The ordered events of one test. */
@NullMarked
package dev.tabletestkit.internal.data.event;

import org.jspecify.annotations.NullMarked;
