package dev.tabletestkit.engine;

import static dev.tabletestkit.Changes.insert;
import static dev.tabletestkit.Changes.rowOf;
import static dev.tabletestkit.assertions.TableKitAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tabletestkit.Engine;
import dev.tabletestkit.TableKit;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A MiniCluster job completes while the kit blocks every thread of the common pool. */
class CommonPoolTest extends KitTestBase {
    private static final String QUERY = "SELECT v FROM t";

    private TableKit openClusterKit() {
        TableKit kit = openKit(TableKit.builder().engine(Engine.MINI_CLUSTER));
        kit.createTable("t", "v INT").add(insert(1));
        return kit;
    }

    private static void runOnCommonPool(Stream<TableKit> kits, Consumer<TableKit> check) {
        List<CompletableFuture<Void>> checks =
                kits
                        .limit(Math.min(ForkJoinPool.getCommonPoolParallelism(), 4) + 1)
                        .toList()
                        .stream()
                        .map(kit -> CompletableFuture.runAsync(() -> check.accept(kit)))
                        .toList();
        assertThat(checks).allSatisfy(CompletableFuture::join);
    }

    @Test
    void collectCompletes() {
        runOnCommonPool(
                Stream.generate(this::openClusterKit),
                kit -> assertThat(kit.env().executeSql(QUERY).collect()).toIterable().hasSize(1));
    }

    @Test
    void checksThatContendForOneKitComplete() {
        TableKit shared = openClusterKit();
        runOnCommonPool(
                Stream.generate(() -> shared),
                kit -> assertThat(kit.observe(QUERY)).rows().containsExactly(rowOf(1)));
    }
}
