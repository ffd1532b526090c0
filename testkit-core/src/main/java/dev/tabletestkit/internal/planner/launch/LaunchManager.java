package dev.tabletestkit.internal.planner.launch;

import dev.tabletestkit.internal.runtime.plan.Timeout;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Manages the main methods that one kit has launched. Never runs under the kit's lock. */
public final class LaunchManager {
    private final List<LaunchedMain> running = new CopyOnWriteArrayList<>();
    private final Timeout timeout;

    public LaunchManager(Timeout timeout) {
        this.timeout = timeout;
    }

    public void start(LaunchedMain launch) {
        running.add(launch);
        launch.start();
        launch.resumeUntilBlocked(timeout);
    }

    /** Runs an action that may end jobs, then resumes the main methods that await them. */
    public void runAndResume(Runnable action) {
        try {
            action.run();
        } catch (RuntimeException failure) {
            // Each main method would only rethrow the same failure.
            stopAll();
            throw failure;
        }
        running.forEach(launch -> launch.resumeUntilBlocked(timeout));
    }

    public void stopAll() {
        running.forEach(launch -> launch.stop(timeout));
        running.clear();
    }
}
