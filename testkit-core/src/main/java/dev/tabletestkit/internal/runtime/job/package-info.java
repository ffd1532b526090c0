/** Drives the jobs of one run over a sequence of events, and records what they emit. */
@NullMarked
package dev.tabletestkit.internal.runtime.job;

import org.jspecify.annotations.NullMarked;
