package dev.tabletestkit.internal.planner;

import dev.tabletestkit.internal.planner.standin.PlanningOptions;
import dev.tabletestkit.internal.planner.standin.StandInRegistry;
import dev.tabletestkit.internal.runtime.scenario.PushDowns;
import java.io.IOException;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.flink.table.api.PlanReference;
import org.apache.flink.table.api.TableException;
import org.apache.flink.table.catalog.CatalogManager;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.delegation.InternalPlan;
import org.apache.flink.table.delegation.Planner;
import org.apache.flink.table.operations.ModifyOperation;

/** Compiles and loads plans for stand-ins. */
final class CompiledPlanManager {

    /** A loaded plan may contain the real connector's push-downs, which stand-ins must apply. */
    private static final PlanningOptions LOAD_OPTIONS =
            new PlanningOptions(false, false, PushDowns.AS_COMPILED);

    private final PlannerProvider planners;
    private final IdentityHashMap<InternalPlan, String> jsonByPlan = new IdentityHashMap<>();

    CompiledPlanManager(PlannerProvider planners) {
        this.planners = planners;
    }

    /**
     * Renumbers the nodes from 1, as in a deployment's new JVM. Flink's node ids are JVM-wide, and
     * uids derive from them.
     */
    InternalPlan compile(List<ModifyOperation> inserts) {
        JsonNode plan = parseJson(planners.withPlanner(planner -> compileToJson(planner, inserts)));
        int offset = Integer.MAX_VALUE;
        for (JsonNode node : plan.path("nodes")) {
            offset = Math.min(offset, node.path("id").asInt() - 1);
        }
        for (JsonNode node : plan.path("nodes")) {
            decrementId(node, "id", offset);
        }
        for (JsonNode edge : plan.path("edges")) {
            decrementId(edge, "source", offset);
            decrementId(edge, "target", offset);
        }
        return load(plan.toString());
    }

    private static String compileToJson(Planner planner, List<ModifyOperation> inserts) {
        return planner.compilePlan(DeferredStatement.resolve(inserts)).asJsonString();
    }

    private static void decrementId(JsonNode parent, String field, int offset) {
        ((ObjectNode) parent).put(field, parent.path(field).asInt() - offset);
    }

    private static JsonNode parseJson(String json) {
        try {
            return new ObjectMapper().readTree(json);
        } catch (IOException e) {
            throw new TableException("The compiled plan is not valid JSON: " + e.getMessage(), e);
        }
    }

    InternalPlan load(String json) {
        InternalPlan plan = load(PlanReference.fromJsonString(json));
        jsonByPlan.put(plan, json);
        return plan;
    }

    InternalPlan load(PlanReference reference) {
        return runForCompiledPlan(planner -> loadPlan(planner, reference));
    }

    private static InternalPlan loadPlan(Planner planner, PlanReference reference) {
        try {
            return planner.loadPlan(reference);
        } catch (IOException e) {
            throw new TableException(
                    "Flink failed to load the compiled plan: " + e.getMessage(), e);
        }
    }

    <T> T runForCompiledPlan(Function<Planner, T> action) {
        StandInRegistry standIns = planners.getComponents().getStandIns();
        return standIns.runWithOptions(LOAD_OPTIONS, () -> planners.withPlanner(action));
    }

    /** Returns the plan's JSON, which identifies the job. */
    String getPlanJson(InternalPlan plan) {
        return jsonByPlan.computeIfAbsent(
                plan, _ -> runForCompiledPlan(planner -> plan.asJsonString()));
    }

    /** Reloads the plan for each translation, because its nodes cache their transformations. */
    List<Transformation<?>> translate(String json) {
        return runForCompiledPlan(planner ->
                planner.translatePlan(loadPlan(planner, PlanReference.fromJsonString(json))));
    }

    /** Registers the plan's tables in the catalog, so that the test can add rows to them. */
    void registerPlanTables(String json) {
        CatalogManager catalogs = planners.getComponents().getCatalogManager();
        Predicate<ObjectIdentifier> isMissing = name -> catalogs.getTable(name).isEmpty();
        if (parseJson(json).findParents("resolvedTable").stream()
                .map(table -> table.path("identifier").asText())
                .filter(name -> !name.isEmpty())
                .map(name -> planners.withPlanner(p -> p.getParser().parseIdentifier(name)))
                .map(catalogs::qualifyIdentifier)
                .anyMatch(isMissing)) {
            StandInRegistry standIns = planners.getComponents().getStandIns();
            standIns.collectRequestedTables(() -> translate(json))
                    .forEach((name, table) -> {
                        if (isMissing.test(name)) {
                            catalogs.createTemporaryTable(table, name, false);
                        }
                    });
        }
    }
}
