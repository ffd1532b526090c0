/** Simulates table storage between write and read: metadata, merging and shared topics. */
@NullMarked
package dev.tabletestkit.internal.connector.storage;

import org.jspecify.annotations.NullMarked;
