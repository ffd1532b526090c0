/** Reads fixtures and other UTF-8 text from files and classpath resources. */
@NullMarked
package dev.tabletestkit.internal.data.file;

import org.jspecify.annotations.NullMarked;
