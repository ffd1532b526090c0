package dev.tabletestkit.internal.util.sql;

/** Marks an exception whose message already contains the source location. */
public interface HasSourceLocation {}
