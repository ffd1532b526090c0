package dev.tabletestkit.internal.runtime.schedule;

/**
 * The sender of a set of channels: one subtask on one edge.
 *
 * @param edge identifies the edge within a run
 * @param operator the head of the sending operator chain
 * @param table the table that the operator scans; empty if it is not a scan
 */
public record ChannelOrigin(String edge, String operator, int subtask, String table) {}
