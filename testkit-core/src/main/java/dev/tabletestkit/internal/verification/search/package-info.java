/** The search driver, and the comparison of a replay with a baseline. */
@NullMarked
package dev.tabletestkit.internal.verification.search;

import org.jspecify.annotations.NullMarked;
