package dev.tabletestkit.programs;

import dev.tabletestkit.Watermarks;
import java.util.stream.Stream;

/** The input order and timing of one run, which Flink's programs do not specify. */
record ProgramSchedule(ArrivalOrder arrival, Watermarks watermarks, int clockMinutes) {
    static final ProgramSchedule DEFAULT =
            new ProgramSchedule(ArrivalOrder.DECLARED, Watermarks.AFTER_EACH_ROW, 0);

    /** The order in which the sources of a program deliver their rows. */
    enum ArrivalOrder {
        DECLARED,
        REVERSED,
        ALTERNATING,
        ALTERNATING_REVERSED
    }

    static ProgramSchedule parse(String text) {
        String[] parts = text.split(" +", -1);
        return new ProgramSchedule(
                ArrivalOrder.valueOf(parts[0]),
                Watermarks.valueOf(parts[1]),
                Integer.parseInt(parts[2]));
    }

    static Stream<ProgramSchedule> getAllSchedules() {
        return Stream.of(0, 1)
                .flatMap(minutes ->
                        Stream.of(Watermarks.values())
                                .flatMap(watermarks ->
                                        Stream.of(ArrivalOrder.values())
                                                .map(arrival ->
                                                        new ProgramSchedule(
                                                                arrival, watermarks, minutes))));
    }

    @Override
    public String toString() {
        return arrival + " " + watermarks + " " + clockMinutes;
    }
}
