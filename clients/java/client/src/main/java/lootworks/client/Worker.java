package lootworks.client;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.OneofDescriptor;
import com.google.protobuf.Message;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import lootworks.v1.BossCommand;
import lootworks.v1.BossResult;
import lootworks.v1.CratesCommand;
import lootworks.v1.CratesResult;
import lootworks.v1.EnchantCommand;
import lootworks.v1.EnchantResult;
import lootworks.v1.FragmentsCommand;
import lootworks.v1.FragmentsResult;
import lootworks.v1.Header;
import lootworks.v1.MailboxCommand;
import lootworks.v1.MailboxResult;
import lootworks.v1.SkillsCommand;
import lootworks.v1.SkillsResult;
import lootworks.v1.Stake;
import lootworks.v1.WorkshopCommand;
import lootworks.v1.WorkshopResult;

/** The seven workers, each with its command message and its result message. */
@SuppressWarnings("ImmutableEnumChecker") // Protobuf's messages are immutable.
public enum Worker {
    MAILBOX(MailboxCommand.getDefaultInstance(), MailboxResult.getDefaultInstance()),
    ENCHANT(EnchantCommand.getDefaultInstance(), EnchantResult.getDefaultInstance()),
    WORKSHOP(WorkshopCommand.getDefaultInstance(), WorkshopResult.getDefaultInstance()),
    CRATES(CratesCommand.getDefaultInstance(), CratesResult.getDefaultInstance()),
    BOSS(BossCommand.getDefaultInstance(), BossResult.getDefaultInstance()),
    FRAGMENTS(FragmentsCommand.getDefaultInstance(), FragmentsResult.getDefaultInstance()),
    SKILLS(SkillsCommand.getDefaultInstance(), SkillsResult.getDefaultInstance());

    static final int HEADER_FIELD = 1;
    static final int STAKE_FIELD = 2;

    /** Holds an AdminCommand or an AdminResult, whose own body is the one that counts. */
    private static final int ADMIN_FIELD = 999;

    private static final Map<Descriptor, Map<Descriptor, FieldDescriptor>> BODY_FIELDS =
            new ConcurrentHashMap<>();
    private static final Map<Descriptor, List<Worker>> TAKERS = new ConcurrentHashMap<>();

    final Message command;
    final Message result;
    private final String id = name().toLowerCase(Locale.ROOT);

    Worker(Message command, Message result) {
        this.command = command;
        this.result = result;
    }

    /** Returns the name that topics and the CLI use. */
    public String id() {
        return id;
    }

    static Optional<Worker> named(String id) {
        return Stream.of(values()).filter(worker -> worker.id.equals(id)).findAny();
    }

    /** Finds one worker, or all of them for a command of admin.proto. */
    static List<Worker> taking(Message body) {
        return TAKERS.computeIfAbsent(
                body.getDescriptorForType(),
                unused -> Stream.of(values()).filter(worker -> worker.takes(body)).toList());
    }

    boolean takes(Message body) {
        return fieldOf(command.getDescriptorForType(), body) != null;
    }

    /** Builds the command message. An empty stake is left out. */
    Message wrap(Header header, Stake stake, Message body) {
        Descriptor type = command.getDescriptorForType();
        Message.Builder envelope = command.newBuilderForType();
        envelope.setField(type.findFieldByNumber(HEADER_FIELD), header);
        if (stake.getSerializedSize() > 0) {
            envelope.setField(type.findFieldByNumber(STAKE_FIELD), stake);
        }
        return withBody(envelope, body).build();
    }

    /** Sets the body of a command or a result. */
    static Message.Builder withBody(Message.Builder envelope, Message body) {
        FieldDescriptor field = fieldOf(envelope.getDescriptorForType(), body);
        if (field.getContainingType().equals(envelope.getDescriptorForType())) {
            return envelope.setField(field, body);
        }
        FieldDescriptor admin = envelope.getDescriptorForType().findFieldByNumber(ADMIN_FIELD);
        return envelope.setField(
                admin, envelope.newBuilderForField(admin).setField(field, body).build());
    }

    /** Returns the envelope's field for such a body, or that of its admin message, or null. */
    static FieldDescriptor fieldOf(Descriptor envelope, Message body) {
        return BODY_FIELDS
                .computeIfAbsent(envelope, Worker::bodyFields)
                .get(body.getDescriptorForType());
    }

    /** A field of the envelope's own comes first, since every release reads it. */
    private static Map<Descriptor, FieldDescriptor> bodyFields(Descriptor envelope) {
        Map<Descriptor, FieldDescriptor> fields = new HashMap<>();
        for (Descriptor type :
                List.of(envelope, envelope.findFieldByNumber(ADMIN_FIELD).getMessageType())) {
            type.getOneofs()
                    .get(0)
                    .getFields()
                    .forEach(field -> fields.putIfAbsent(field.getMessageType(), field));
        }
        return fields;
    }

    static Object headerOf(Message envelope) {
        return envelope.getField(envelope.getDescriptorForType().findFieldByNumber(HEADER_FIELD));
    }

    /** Returns null if the command or the result has no body that this client knows. */
    static Message bodyOf(Message envelope) {
        FieldDescriptor field = envelope.getOneofFieldDescriptor(bodies(envelope));
        if (field == null) {
            return null;
        }
        Message body = (Message) envelope.getField(field);
        return field.getNumber() == ADMIN_FIELD ? bodyOf(body) : body;
    }

    static OneofDescriptor bodies(Message envelope) {
        return envelope.getDescriptorForType().getOneofs().get(0);
    }
}
