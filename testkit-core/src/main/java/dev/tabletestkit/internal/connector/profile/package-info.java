/** Profiles of well-known connectors: what they read, write and reject. */
@NullMarked
package dev.tabletestkit.internal.connector.profile;

import org.jspecify.annotations.NullMarked;
