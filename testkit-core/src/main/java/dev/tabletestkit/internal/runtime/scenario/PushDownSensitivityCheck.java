package dev.tabletestkit.internal.runtime.scenario;

import dev.tabletestkit.internal.report.model.Failure;
import dev.tabletestkit.internal.report.model.FailureKind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Tests an upgrade with each set of push-downs that an unverified connector may support. */
public final class PushDownSensitivityCheck {
    private PushDownSensitivityCheck() {}

    /**
     * Returns why the upgrade's result is inconclusive, if it is.
     *
     * @param passes tests whether the upgrade succeeds when planned with the given push-downs
     */
    public static Optional<Failure> findFailure(
            List<JobSpec> versions, Predicate<PushDowns> passes) {
        Set<String> tables =
                versions.stream()
                        .flatMap(job -> job.getPorts().scans().stream())
                        .filter(scan -> !scan.verification().verified())
                        .map(scan ->
                                "the '%s' connector of `%s`"
                                        .formatted(scan.verification().connector(), scan.table()))
                        .collect(Collectors.toCollection(TreeSet::new));
        if (tables.isEmpty()) {
            return Optional.empty();
        }
        String summary =
                "The upgrade check is inconclusive. The job graph, and therefore all operator IDs, depend on the push-downs of {connectors}, for which the kit has no verified profile.";
        var failure =
                Failure.of(FailureKind.UNMODELLED_BEHAVIOR, summary, String.join(" and ", tables));
        if (versions.stream().anyMatch(job -> job.definition() == null)) {
            failure.fact(
                    "A job submitted as a StreamGraph cannot be replanned with other push-downs.");
            return Optional.of(failure.build());
        }
        Map<Boolean, String> firstByOutcome = new HashMap<>();
        firstByOutcome.putIfAbsent(passes.test(PushDowns.NONE), "nothing");
        firstByOutcome.putIfAbsent(passes.test(PushDowns.PROJECTIONS), "projections");
        firstByOutcome.putIfAbsent(
                passes.test(PushDowns.PROJECTIONS_AND_FILTERS), "projections and filters");
        firstByOutcome.putIfAbsent(
                passes.test(PushDowns.ALL), "projections, filters and watermarks");
        firstByOutcome.putIfAbsent(passes.test(PushDowns.AS_PROFILED), "the kit's default set");
        if (firstByOutcome.size() == 1) {
            return Optional.empty();
        }
        String fact =
                "The upgrade succeeds if the planner pushes down {passing}, and fails if it pushes down {failing}.";
        failure.fact(
                fact,
                firstByOutcome.getOrDefault(true, ""),
                firstByOutcome.getOrDefault(false, ""));
        failure.advice("Deploy a compiled plan, which stores its push-downs.");
        return Optional.of(failure.build());
    }
}
