package lootworks.client;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.OneofDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;

/** Makes messages of any type, with a liking for the values that JSON makes difficult. */
final class RandomMessages {
    private static final List<String> TEXTS =
            List.of(
                    "",
                    "plain",
                    "\"\\/\b\f\n\r\t",
                    "\u0001\u001f\u007f",
                    "<a href='x'>&=",
                    "§é漢\uD83D\uDE00",
                    "\u2028\u2029\uFFFD",
                    "123",
                    "NaN");
    private static final List<Long> LONGS =
            List.of(
                    0L,
                    1L,
                    -1L,
                    Long.MAX_VALUE,
                    Long.MIN_VALUE,
                    (1L << 53) + 1,
                    (long) Integer.MAX_VALUE,
                    (long) Integer.MIN_VALUE);
    private static final List<Double> DOUBLES =
            List.of(
                    0.0,
                    0.1,
                    -1.5,
                    1e21,
                    1e-7,
                    4.0,
                    0x1p63,
                    Double.MAX_VALUE,
                    Double.MIN_VALUE,
                    (double) Float.MAX_VALUE,
                    Double.NaN,
                    Double.POSITIVE_INFINITY,
                    Double.NEGATIVE_INFINITY);

    /** The fields that some message so far has had. */
    final Set<FieldDescriptor> covered = new HashSet<>();

    private final Random random = new Random(1);

    Message make(Descriptor type) {
        DynamicMessage.Builder message = DynamicMessage.newBuilder(type);
        for (FieldDescriptor field : type.getFields()) {
            if (field.isRepeated()) {
                for (int left = random.nextInt(3); left > 0; left--) {
                    message.addRepeatedField(field, value(field));
                }
            } else if (field.getContainingOneof() == null && random.nextInt(4) > 0) {
                message.setField(field, value(field));
            }
        }
        for (OneofDescriptor oneof : type.getOneofs()) {
            FieldDescriptor field = pick(oneof.getFields());
            message.setField(field, value(field));
        }
        return message.build();
    }

    /** Adds the fields of a type, and of every type within it. */
    static void collectFields(Descriptor type, Set<FieldDescriptor> fields) {
        for (FieldDescriptor field : type.getFields()) {
            if (fields.add(field) && field.getJavaType() == FieldDescriptor.JavaType.MESSAGE) {
                collectFields(field.getMessageType(), fields);
            }
        }
    }

    private Object value(FieldDescriptor field) {
        covered.add(field);
        boolean edge = random.nextBoolean();
        return switch (field.getJavaType()) {
            case INT -> edge ? pick(LONGS).intValue() : random.nextInt();
            case LONG -> edge ? pick(LONGS) : random.nextLong();
            case FLOAT -> edge ? pick(DOUBLES).floatValue() : random.nextFloat();
            case DOUBLE ->
                    edge
                            ? pick(DOUBLES)
                            : Math.scalb(random.nextGaussian(), random.nextInt(200) - 100);
            case BOOLEAN -> edge;
            case STRING -> pick(TEXTS);
            case BYTE_STRING -> bytes();
            case ENUM -> pick(field.getEnumType().getValues());
            case MESSAGE -> make(field.getMessageType());
        };
    }

    private ByteString bytes() {
        byte[] bytes = new byte[random.nextInt(9)];
        random.nextBytes(bytes);
        return ByteString.copyFrom(bytes);
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
