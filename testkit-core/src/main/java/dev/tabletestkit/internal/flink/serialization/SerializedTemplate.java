package dev.tabletestkit.internal.flink.serialization;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.flink.api.common.InvalidProgramException;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.LogicalType;

/**
 * A serialized object graph from which copies are created, as a cluster does for each task. It uses
 * Java serialization, but shares classes, types and generated code in memory, since deserializing
 * those dominates operator startup.
 */
public final class SerializedTemplate {

    /** Marks an immutable object that all copies share. */
    public interface SharedAcrossCopies extends Serializable {}

    private static final int MAX_INLINE_LENGTH = 100;

    private final byte[] bytes;
    private final List<Object> shared = new ArrayList<>();
    private final List<ObjectStreamClass> classes = new ArrayList<>();

    /**
     * Serializes the graph at {@code root}.
     *
     * @param visitor called for each object before its fields; may return a replacement
     */
    public SerializedTemplate(Object root, UnaryOperator<Object> visitor) {
        ByteArrayOutputStream buffer = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new TemplateOutputStream(buffer, visitor)) {
            out.writeObject(root);
        } catch (IOException e) {
            throw new InvalidProgramException("An operator of the job cannot be serialized.", e);
        }
        bytes = buffer.toByteArray();
    }

    /** Returns a new copy, with each shared object mapped through {@code rebind}. */
    @SuppressWarnings("BanSerializableRead") // The bytes never leave this object.
    public Object newCopy(UnaryOperator<Object> rebind) throws IOException, ClassNotFoundException {
        try (ObjectInputStream in = new TemplateInputStream(rebind)) {
            return in.readObject();
        }
    }

    private static final class SharedRef implements Serializable {
        private static final long serialVersionUID = 1L;
        private final int index;

        SharedRef(int index) {
            this.index = index;
        }
    }

    private final class TemplateOutputStream extends ObjectOutputStream {
        private final UnaryOperator<Object> visitor;

        TemplateOutputStream(OutputStream out, UnaryOperator<Object> visitor) throws IOException {
            super(out);
            this.visitor = visitor;
            enableReplaceObject(true);
        }

        @Override
        protected Object replaceObject(Object original) {
            Object object = visitor.apply(original);
            if (object instanceof LogicalType
                    || object instanceof DataType
                    || object instanceof SharedAcrossCopies
                    || object instanceof TypeSerializer
                    || (object instanceof String text && text.length() > MAX_INLINE_LENGTH)) {
                shared.add(object);
                return new SharedRef(shared.size() - 1);
            }
            return object;
        }

        @Override
        protected void writeClassDescriptor(ObjectStreamClass descriptor) throws IOException {
            writeInt(classes.size());
            classes.add(descriptor);
        }
    }

    private final class TemplateInputStream extends ObjectInputStream {
        private final UnaryOperator<Object> rebind;

        TemplateInputStream(UnaryOperator<Object> rebind) throws IOException {
            super(new ByteArrayInputStream(bytes));
            this.rebind = rebind;
            enableResolveObject(true);
        }

        @Override
        protected Object resolveObject(Object object) {
            if (!(object instanceof SharedRef ref)) {
                return object;
            }
            Object original = rebind.apply(shared.get(ref.index));
            return original instanceof TypeSerializer<?> type ? type.duplicate() : original;
        }

        @Override
        protected ObjectStreamClass readClassDescriptor() throws IOException {
            return classes.get(readInt());
        }

        @Override
        protected Class<?> resolveClass(ObjectStreamClass descriptor) {
            return descriptor.forClass();
        }
    }
}
