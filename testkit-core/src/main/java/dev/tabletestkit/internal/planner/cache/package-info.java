/** Caches parsed statements and plans across tests whose planning inputs are equal. */
@NullMarked
package dev.tabletestkit.internal.planner.cache;

import org.jspecify.annotations.NullMarked;
