/** Jobs as a team would deploy them. They know nothing of the kit. */
@NullMarked
package dev.tabletestkit.examples.jobs;

import org.jspecify.annotations.NullMarked;
