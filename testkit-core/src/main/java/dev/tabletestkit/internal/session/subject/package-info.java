/** Tables and streams of an environment that no kit created. They run on its executor. */
@NullMarked
package dev.tabletestkit.internal.session.subject;

import org.jspecify.annotations.NullMarked;
