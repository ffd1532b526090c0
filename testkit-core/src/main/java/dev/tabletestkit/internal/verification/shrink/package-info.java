/** Minimization of failing candidates. */
@NullMarked
package dev.tabletestkit.internal.verification.shrink;

import org.jspecify.annotations.NullMarked;
