@NullMarked
package dev.tabletestkit.internal.verification;

import org.jspecify.annotations.NullMarked;
