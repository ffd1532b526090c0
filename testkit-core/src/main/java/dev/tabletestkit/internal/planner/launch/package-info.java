/** Runs a job's main method and routes the environments that it creates to the kit. */
@NullMarked
package dev.tabletestkit.internal.planner.launch;

import org.jspecify.annotations.NullMarked;
