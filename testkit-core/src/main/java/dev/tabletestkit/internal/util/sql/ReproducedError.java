package dev.tabletestkit.internal.util.sql;

/** An exception of the kit that reproduces an error of Flink, a real connector or a format. */
public interface ReproducedError {
    /** Returns the error's text without the location, input and advice that the kit adds. */
    String getOriginalMessage();
}
