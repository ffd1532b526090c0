/**
 * JUnit annotations that prepare a kit for each test. Start at {@link
 * dev.tabletestkit.junit5.FlinkTableTest}.
 */
@NullMarked
package dev.tabletestkit.junit5;

import org.jspecify.annotations.NullMarked;
