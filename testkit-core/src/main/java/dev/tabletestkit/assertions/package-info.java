/**
 * AssertJ assertions on schemas, changelogs and final rows. Start at {@link
 * dev.tabletestkit.assertions.TableKitAssertions}.
 */
@NullMarked
package dev.tabletestkit.assertions;

import org.jspecify.annotations.NullMarked;
