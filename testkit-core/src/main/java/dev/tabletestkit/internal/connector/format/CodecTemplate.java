package dev.tabletestkit.internal.connector.format;

import dev.tabletestkit.internal.flink.serialization.SerializedTemplate;
import java.io.Serializable;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;
import org.apache.flink.util.SimpleUserCodeClassLoader;
import org.apache.flink.util.TemporaryClassLoaderContext;
import org.apache.flink.util.UserCodeClassLoader;
import org.jspecify.annotations.Nullable;

/**
 * The encoder or decoder stored in a plan, or the reason why it is unavailable. Each caller opens
 * its own copy.
 */
public final class CodecTemplate<T extends CodecTemplate.Openable> implements Serializable {
    private static final long serialVersionUID = 1L;

    /** A holder of Flink serialization schemas, which must be opened before use. */
    public interface Openable extends Serializable {
        void open(FormatContext context) throws Exception;
    }

    /** The initialization context of a format. */
    public record FormatContext(ClassLoader loader)
            implements DeserializationSchema.InitializationContext,
                    SerializationSchema.InitializationContext {
        @Override
        public MetricGroup getMetricGroup() {
            return new UnregisteredMetricsGroup();
        }

        @Override
        public UserCodeClassLoader getUserCodeClassLoader() {
            return SimpleUserCodeClassLoader.create(loader);
        }
    }

    private final String unavailableReason;

    /** Transient because a cluster job returns its rows to the kit, which runs the formats. */
    private final transient @Nullable SerializedTemplate serialized;

    private final transient @Nullable ClassLoader loader;

    private CodecTemplate(@Nullable T template, String unavailableReason) {
        this.unavailableReason = unavailableReason;
        serialized =
                template == null
                        ? null
                        : new SerializedTemplate(template, UnaryOperator.identity());
        loader = Thread.currentThread().getContextClassLoader();
    }

    static <T extends Openable> CodecTemplate<T> of(T template) {
        return new CodecTemplate<>(template, "");
    }

    public static <T extends Openable> CodecTemplate<T> unavailable(String unavailableReason) {
        return new CodecTemplate<>(null, unavailableReason);
    }

    public boolean isPresent() {
        return unavailableReason.isEmpty();
    }

    /** Returns why the codec is unavailable, as the end of a sentence about the table. */
    public String getUnavailableReason() {
        return unavailableReason;
    }

    @SuppressWarnings({"unchecked", "try"})
    public T open() {
        try (TemporaryClassLoaderContext _ = TemporaryClassLoaderContext.of(loader)) {
            T copy = (T) Objects.requireNonNull(serialized).newCopy(UnaryOperator.identity());
            copy.open(new FormatContext(Objects.requireNonNull(loader)));
            return copy;
        } catch (Exception e) {
            throw new IllegalArgumentException("The format failed to open: " + e, e);
        }
    }
}
