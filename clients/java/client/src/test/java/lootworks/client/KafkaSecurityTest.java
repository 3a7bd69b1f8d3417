package lootworks.client;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.kafka.common.config.types.Password;
import org.apache.kafka.common.security.JaasContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KafkaSecurityTest {
    @TempDir Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"plain", "a\"b\\c\\n;", " spaced ", "two\nlines", "senha-ção"})
    void kafkaReadsThePasswordThatTheFileHolds(String password) throws IOException {
        Path file = Files.writeString(folder.resolve("password"), "\uFEFF" + password + "\r\n");
        Options options =
                new Options("127.0.0.1:1", "s", folder)
                        .kafka("sasl.mechanism", "SCRAM-SHA-512")
                        .kafka("sasl.username", "server")
                        .kafka("sasl.password.file", file.toString())
                        .kafka("ssl.key.password.file", file.toString());
        Map<String, Object> settings = new KafkaSettings(options).consumer;
        Password jaas = new Password((String) settings.get("sasl.jaas.config"));
        JaasContext context = JaasContext.loadClientContext(Map.of("sasl.jaas.config", jaas));
        assertEquals(password, context.configurationEntries().get(0).getOptions().get("password"));
        assertEquals(password, settings.get("ssl.key.password"));
        assertEquals("SASL_SSL", settings.get("security.protocol"));
    }

    @Test
    void aCertificateImpliesTlsUnlessAProtocolIsChosen() {
        assertEquals("PLAINTEXT", protocolOf(Map.of("linger.ms", "1")));
        assertEquals("SSL", protocolOf(Map.of("ssl.truststore.type", "PEM")));
        assertEquals(
                "SASL_PLAINTEXT",
                protocolOf(
                        Map.of("sasl.mechanism", "PLAIN", "security.protocol", "SASL_PLAINTEXT")));
    }

    private static String protocolOf(Map<String, String> given) {
        return KafkaSecurity.resolve(given).get("security.protocol");
    }

    @ParameterizedTest
    @ValueSource(strings = {"sasl.password", "sasl.password.file", "ssl.key.password.file"})
    void aSecretInPlaceOfItsFileIsRefusedAndNotQuoted(String name) {
        Exception refusal =
                assertThrows(
                        IllegalArgumentException.class,
                        () -> KafkaSecurity.resolve(Map.of(name, "open-sesame")));
        assertTrue(refusal.getMessage().contains(name));
        assertFalse(refusal.getMessage().contains("open-sesame"));
    }
}
