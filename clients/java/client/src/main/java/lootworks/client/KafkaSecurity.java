package lootworks.client;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.internals.BrokerSecurityConfigs;
import org.apache.kafka.common.security.oauthbearer.ClientJwtValidator;
import org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginCallbackHandler;
import org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule;
import org.apache.kafka.common.security.plain.PlainLoginModule;
import org.apache.kafka.common.security.scram.ScramLoginModule;

/** Reads Kafka's secrets from files, and fills in the settings that credentials imply. */
final class KafkaSecurity {
    private static final String FILE = ".file";
    private static final String JAAS = "sasl.jaas.config";
    private static final String TOKEN_URL = "sasl.oauthbearer.token.endpoint.url";
    private static final int SECRET_MAX_BYTES = 64 * 1024;

    private KafkaSecurity() {}

    /** Returns the user's settings with only Kafka's own names left. No error quotes a secret. */
    static Map<String, String> resolve(Map<String, String> given) {
        Map<String, String> settings = new HashMap<>();
        given.forEach(
                (name, value) -> {
                    String stem = name.substring(0, Math.max(0, name.length() - FILE.length()));
                    if (name.endsWith(FILE) && isSecret(stem)) {
                        settings.put(stem, read(name, value));
                    } else {
                        settings.put(name, value);
                    }
                });
        if (given.containsKey("sasl.password")) {
            throw new IllegalArgumentException(
                    "sasl.password is a secret, so it comes from a file. Set sasl.password.file.");
        }
        settings.putIfAbsent("security.protocol", impliedProtocol(settings));
        signInWithPassword(settings);
        signInWithToken(settings);
        return settings;
    }

    static boolean isSecret(String name) {
        ConfigDef.ConfigKey key = ProducerConfig.configDef().configKeys().get(name);
        return name.equals("sasl.password") || (key != null && key.type == ConfigDef.Type.PASSWORD);
    }

    private static String read(String name, String path) {
        try {
            Path file = Path.of(path);
            if (!Files.isRegularFile(file) || Files.size(file) > SECRET_MAX_BYTES) {
                throw new IOException("not a small file");
            }
            String secret = Files.readString(file).replaceFirst("^\uFEFF", "");
            secret = secret.replaceFirst("\\r?\\n\\z", "");
            if (secret.isEmpty()) {
                throw new IOException("empty");
            }
            return secret;
        } catch (IOException | IllegalArgumentException e) {
            // Neither the path nor the cause is shown, since the path may be the secret itself.
            throw new IllegalArgumentException(
                    name + " must name a readable file with 1 to 65536 bytes of UTF-8 text.");
        }
    }

    /** By itself Kafka would ignore a certificate or a password, and connect in plain text. */
    private static String impliedProtocol(Map<String, String> settings) {
        if (settings.keySet().stream().anyMatch(name -> name.startsWith("sasl."))) {
            return "SASL_SSL";
        }
        boolean hasTls = settings.keySet().stream().anyMatch(name -> name.startsWith("ssl."));
        return hasTls ? "SSL" : "PLAINTEXT";
    }

    private static void signInWithPassword(Map<String, String> settings) {
        String user = settings.remove("sasl.username");
        String password = settings.remove("sasl.password");
        if (user == null && password == null) {
            return;
        }
        String mechanism = settings.getOrDefault("sasl.mechanism", "");
        if (user == null || password == null || !mechanism.matches("PLAIN|SCRAM-.*")) {
            throw new IllegalArgumentException(
                    "A password needs sasl.username, sasl.password.file, and a sasl.mechanism of"
                            + " PLAIN, SCRAM-SHA-256 or SCRAM-SHA-512.");
        }
        Class<?> module =
                mechanism.equals("PLAIN") ? PlainLoginModule.class : ScramLoginModule.class;
        settings.put(
                JAAS,
                module.getName()
                        + " required username="
                        + quote(user)
                        + " password="
                        + quote(password)
                        + ";");
    }

    private static String quote(String text) {
        String escaped = text.replace("\\", "\\\\").replace("\"", "\\\"");
        return '"' + escaped.replace("\n", "\\n").replace("\r", "\\r") + '"';
    }

    private static void signInWithToken(Map<String, String> settings) {
        String tokenFile = settings.remove("sasl.oauthbearer.token.file");
        if (tokenFile != null) {
            settings.put(TOKEN_URL, Path.of(tokenFile).toAbsolutePath().toUri().toString());
        }
        String url = settings.get(TOKEN_URL);
        if (url == null) {
            return;
        }
        settings.putIfAbsent(JAAS, OAuthBearerLoginModule.class.getName() + " required;");
        settings.putIfAbsent(
                "sasl.login.callback.handler.class",
                OAuthBearerLoginCallbackHandler.class.getName());
        // Kafka's default also loads the broker's validator, and with it a library that we lack.
        settings.putIfAbsent(
                "sasl.oauthbearer.jwt.validator.class", ClientJwtValidator.class.getName());
        allow(url);
    }

    /**
     * Kafka fetches tokens only from addresses that a system property lists. Relocation renames
     * that property, so the server's owner could not set it by following Kafka's manual.
     */
    private static synchronized void allow(String url) {
        String property = BrokerSecurityConfigs.ALLOWED_SASL_OAUTHBEARER_URLS_CONFIG;
        String allowed = System.getProperty(property, "");
        if (!List.of(allowed.split(",")).contains(url)) {
            System.setProperty(property, allowed.isEmpty() ? url : allowed + "," + url);
        }
    }
}
