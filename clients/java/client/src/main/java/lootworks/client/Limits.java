package lootworks.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import lootworks.v1.Item;
import lootworks.v1.Stake;

/** Finds what a worker would make a dead letter of, before any stake is taken for it. */
final class Limits {
    static final int HEADER_TEXT_BYTES = 200;

    /** Leaves room to put the command's stake in a case. */
    static final int COMMAND_BYTES = 250 * 1024;

    private static final int REQUEST_ID_BYTES = 160;
    private static final int STRING_BYTES = 16 * 1024;
    static final int BLOB_BYTES = 64 * 1024;
    private static final int LIST_ENTRIES = 4096;
    private static final int STAKE_ITEMS = 64;
    private static final int ITEM_AMOUNT = 10_000;
    private static final Pattern SUBJECT = Pattern.compile("[\\w.:-]{1,100}");
    private static final Pattern PLAYER =
            Pattern.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");

    private Limits() {}

    static boolean isLabel(String text, int maxBytes) {
        return fits(text, maxBytes) && lacks(text, c -> c < 0x20 || c == 0x7F);
    }

    private static boolean fits(String text, int maxBytes) {
        return text.length() <= maxBytes / 3 || text.getBytes(UTF_8).length <= maxBytes;
    }

    /** Protobuf would send half of a surrogate pair as "?", and so change an item's name. */
    private static boolean lacks(String text, IntPredicate forbidden) {
        for (int i = 0; i < text.length(); ) {
            int c = text.codePointAt(i);
            if (forbidden.test(c)
                    || (c >= Character.MIN_SURROGATE && c <= Character.MAX_SURROGATE)) {
                return false;
            }
            i += Character.charCount(c);
        }
        return true;
    }

    static Optional<UUID> player(String subject) {
        return PLAYER.matcher(subject).matches()
                ? Optional.of(UUID.fromString(subject))
                : Optional.empty();
    }

    /** Returns a sentence, or null if the command is sound. So do the methods below. */
    static String fault(Command command, String actor, Message envelope) {
        String fault = addressFault(command, actor);
        if (fault != null) {
            return fault;
        }
        String id = command.requestId;
        if (id != null && (id.isEmpty() || !isLabel(id, REQUEST_ID_BYTES))) {
            return "A request id is 1 to 160 bytes, with no control character.";
        }
        if (envelope.getSerializedSize() > COMMAND_BYTES) {
            return "The command is larger than 250 KiB.";
        }
        // The header's fields are checked above and in the options, so the envelope is walked only
        // to name a fault's whole path.
        boolean plain = !command.hasStake() && command.spelling == null;
        String field = plain && messageFault(command.body) == null ? null : messageFault(envelope);
        if (field != null) {
            return "The field " + field + ".";
        }
        return command.hasStake() ? stakeFault(command) : null;
    }

    static String addressFault(Command command, String actor) {
        if (!SUBJECT.matcher(command.subject).matches() && Partitions.named(command.subject) < 0) {
            return "The subject must be 1 to 100 letters, digits and \"-_.:\".";
        }
        return isLabel(actor, HEADER_TEXT_BYTES)
                ? null
                : "The actor is longer than 200 bytes or has a control character.";
    }

    private static String stakeFault(Command command) {
        Stake stake = command.stake();
        if (command.kind != Command.Kind.REQUEST || player(command.subject).isEmpty()) {
            return "Only a request about a player can have a stake.";
        }
        // A repeat of that id would get the first result, and its stake would never come back.
        if (command.requestId != null) {
            return "A request with a stake cannot choose its id.";
        }
        if (stake.getItemsCount() > STAKE_ITEMS) {
            return "A stake has at most 64 items.";
        }
        for (Item item : stake.getItemsList()) {
            if (item.getMaterial().isEmpty()) {
                return "An item has no material.";
            }
            if (item.getAmount() < 1 || item.getAmount() > ITEM_AMOUNT) {
                return "An item's amount is not between 1 and 10,000.";
            }
        }
        return stake.getXpPoints() < 0 || stake.getMoney() < 0
                ? "A stake's XP points or money are below zero."
                : null;
    }

    private static String messageFault(Message message) {
        for (Map.Entry<FieldDescriptor, Object> field : message.getAllFields().entrySet()) {
            String fault = valueFault(field.getValue());
            if (fault != null) {
                return field.getKey().getName() + fault;
            }
        }
        return null;
    }

    private static String valueFault(Object value) {
        if (value instanceof Message message) {
            String fault = messageFault(message);
            return fault == null ? null : "." + fault;
        }
        if (value instanceof List<?> list) {
            return list.size() > LIST_ENTRIES ? " has more than 4,096 entries" : listFault(list);
        }
        if (value instanceof String text) {
            return textFault(text);
        }
        if (value instanceof ByteString bytes && bytes.size() > BLOB_BYTES) {
            return " is longer than 64 KiB";
        }
        if (value instanceof Number number && !Double.isFinite(number.doubleValue())) {
            return " is NaN or infinite";
        }
        if (value instanceof EnumValueDescriptor choice && choice.getIndex() < 0) {
            return " is not a known value";
        }
        return null;
    }

    private static String listFault(List<?> list) {
        return list.stream()
                .map(Limits::valueFault)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    private static String textFault(String text) {
        if (!fits(text, STRING_BYTES)) {
            return " is longer than 16 KiB";
        }
        return lacks(text, c -> c == 0) ? null : " is not valid Unicode, or has a NUL";
    }
}
