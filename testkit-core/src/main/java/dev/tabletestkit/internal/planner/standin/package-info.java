/** The planner side of stand-ins, the fake connectors that replace all real ones. */
@NullMarked
package dev.tabletestkit.internal.planner.standin;

import org.jspecify.annotations.NullMarked;
