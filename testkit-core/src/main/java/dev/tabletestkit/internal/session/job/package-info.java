/** A test's timeline and the live jobs that consume it. */
@NullMarked
package dev.tabletestkit.internal.session.job;

import org.jspecify.annotations.NullMarked;
