/** The kit, its fixture tables and its outputs. Start at {@link dev.tabletestkit.TableKit}. */
@NullMarked
package dev.tabletestkit;

import org.jspecify.annotations.NullMarked;
