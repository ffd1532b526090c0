/** Splits SQL scripts into statements, substitutes variables and locates errors. */
@NullMarked
package dev.tabletestkit.internal.planner.script;

import org.jspecify.annotations.NullMarked;
