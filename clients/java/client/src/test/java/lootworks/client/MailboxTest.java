package lootworks.client;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class MailboxTest {
    @Test
    void eachBedrockPrefixHasTheSubjectThatTheMailboxGivesIt() {
        assertEquals("name:steve", Mailbox.subjectOf("Steve"));
        assertEquals("name:.bob_alice", Mailbox.subjectOf(".Bob Alice"));
        assertEquals("name:-pebble", Mailbox.subjectOf("*Pebble"));
        assertEquals("name::2dpebble", Mailbox.subjectOf("-Pebble"));
        assertEquals("name::2b.pebble", Mailbox.subjectOf("+.Pebble"));
    }
}
