/** Replay checks: they rerun a timeline with variations and compare the results. */
@NullMarked
package dev.tabletestkit.internal.verification.replay;

import org.jspecify.annotations.NullMarked;
