/** Tests that are written as YAML files. */
@NullMarked
package dev.tabletestkit.junit5.internal.testfile;

import org.jspecify.annotations.NullMarked;
