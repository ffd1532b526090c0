package dev.tabletestkit.examples.races;

import dev.tabletestkit.TableKit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * A job that is right on one thread that never fails, and its fix. Both write the table `result`.
 */
public record Fault(String name, Consumer<TableKit> faulty, Consumer<TableKit> fixed) {
    /** Flink 2.3 asks for an ON CONFLICT clause, which older versions do not parse. */
    public static TableKit newKit() {
        return TableKit.builder().config("table.exec.sink.require-on-conflict", "false").build();
    }

    /** Creates both versions of {@code job} from its {@code faulty} and {@code fixed} argument. */
    static <T> Fault of(String name, T faulty, T fixed, BiConsumer<TableKit, T> job) {
        return new Fault(name, kit -> job.accept(kit, faulty), kit -> job.accept(kit, fixed));
    }

    @Override
    public String toString() {
        return name;
    }
}
