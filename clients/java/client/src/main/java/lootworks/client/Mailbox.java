package lootworks.client;

import com.google.protobuf.Message;
import java.util.Locale;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import lootworks.v1.Case;
import lootworks.v1.CasePage;
import lootworks.v1.Deposit;
import lootworks.v1.Deposited;
import lootworks.v1.GiveToOnline;
import lootworks.v1.GrantByName;
import lootworks.v1.ListCases;
import lootworks.v1.ListMailbox;
import lootworks.v1.LookUpName;
import lootworks.v1.MailboxPage;
import lootworks.v1.NameGrant;
import lootworks.v1.NameOwner;
import lootworks.v1.OnlineGift;
import lootworks.v1.OpenCase;
import lootworks.v1.Reissue;
import lootworks.v1.ResolveCase;
import lootworks.v1.ShowCase;

/**
 * The commands of mailbox.proto that the client does not send by itself. A {@code requestId} is a
 * shop's own, under which a retry pays once; null lets the client choose.
 */
public final class Mailbox {
    private static final String PREFIX_SIGNS = ".*+-!~#^=?";

    private static final String NOBODY = new UUID(0, 0).toString();

    private final Sender sender;

    Mailbox(Sender sender) {
        this.sender = sender;
    }

    public CompletableFuture<Reply<Deposited>> deposit(
            UUID player, Deposit command, String requestId) {
        return sender.send(Command.request(player, command).withId(requestId), Deposited.class);
    }

    public CompletableFuture<Reply<MailboxPage>> list(UUID player, ListMailbox query) {
        return sender.send(Command.query(player, query), MailboxPage.class);
    }

    /** Finds who last joined under a name. Among names that differ in case, it must be exact. */
    public CompletableFuture<Reply<NameOwner>> lookUp(String name) {
        return sender.send(
                Command.query(subjectOf(name), LookUpName.getDefaultInstance()).spelt(name),
                NameOwner.class);
    }

    /** Grants to whoever has the name, or else to the first player who joins under it. */
    public CompletableFuture<Reply<NameGrant>> grantByName(
            String name, GrantByName command, String requestId) {
        return sender.send(
                Command.request(subjectOf(name), command).withId(requestId).spelt(name),
                NameGrant.class);
    }

    /**
     * Gives to each player who is online now, once. The grant's own worker checks it first, so an
     * unknown crate or item is refused and nobody gets a case.
     */
    public CompletableFuture<Reply<OnlineGift>> giveToOnline(
            GiveToOnline command, String requestId) {
        Command gift = Command.request("online", command).withId(requestId);
        Message grant = Worker.bodyOf(command);
        if (grant == null) {
            return sender.send(gift, OnlineGift.class);
        }
        return sender.send(Command.dryRun(NOBODY, grant), OnlineGift.class)
                .thenCompose(
                        tried ->
                                tried.applied()
                                        ? sender.send(gift, OnlineGift.class)
                                        : CompletableFuture.completedFuture(tried));
    }

    /** Puts value before an operator. The reply's header has the case's id. */
    public CompletableFuture<Reply<Void>> openCase(UUID player, OpenCase command) {
        return sender.send(Command.request(player, command), Void.class);
    }

    public CompletableFuture<Reply<CasePage>> listCases(ListCases query) {
        return sender.ask(query, CasePage.class);
    }

    /** Lists one player's cases, if the query sets {@code of_subject}. */
    public CompletableFuture<Reply<CasePage>> listCases(UUID player, ListCases query) {
        return sender.send(Command.query(player, query), CasePage.class);
    }

    public CompletableFuture<Reply<Case>> showCase(ShowCase query) {
        return sender.send(Command.query(subjectOfCase(query.getCaseId()), query), Case.class);
    }

    /** Closes a case. It needs {@link Sender#actingFor}. */
    public CompletableFuture<Reply<Case>> resolveCase(ResolveCase command) {
        return sender.send(
                Command.request(subjectOfCase(command.getCaseId()), command), Case.class);
    }

    /** Restores items that the audit log records. It needs {@link Sender#actingFor}. */
    public CompletableFuture<Reply<Deposited>> reissue(UUID player, Reissue command) {
        return sender.send(Command.request(player, command), Deposited.class);
    }

    /** Writes each sign of a Bedrock prefix as mailbox.proto says. */
    static String subjectOf(String name) {
        StringBuilder subject = new StringBuilder("name:");
        int signs = 0;
        while (signs < name.length() && PREFIX_SIGNS.indexOf(name.charAt(signs)) >= 0) {
            char sign = name.charAt(signs++);
            subject.append(sign == '.' ? "." : sign == '*' ? "-" : ":" + Integer.toHexString(sign));
        }
        return subject + name.substring(signs).toLowerCase(Locale.ROOT).replace(' ', '_');
    }

    /** A case's id is "worker:subject:sequence:n", and a subject may have colons of its own. */
    private static String subjectOfCase(String caseId) {
        return caseId.replaceFirst("^[a-z]+:(.+):[0-9]+:[0-9]+$", "$1");
    }
}
