package lootworks.client;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.slf4j.LoggerFactory;

/** The settings of Kafka's producer and consumer: our defaults, the plugin's, then the fixed. */
final class KafkaSettings {
    private static final Map<String, Object> PRODUCER_DEFAULTS =
            Map.of(
                    "compression.type",
                    "lz4",
                    "linger.ms",
                    "0",
                    "buffer.memory",
                    "8388608",
                    "metadata.max.idle.ms",
                    "" + Integer.MAX_VALUE);
    private static final Map<String, Object> PRODUCER_FIXED =
            Map.of(
                    "acks",
                    "all",
                    "max.block.ms",
                    "0",
                    "key.serializer",
                    ByteArraySerializer.class,
                    "value.serializer",
                    ByteArraySerializer.class);
    private static final Map<String, Object> CONSUMER_DEFAULTS =
            Map.of("default.api.timeout.ms", "10000", "fetch.max.bytes", "4194304");
    private static final Map<String, Object> CONSUMER_FIXED =
            Map.of(
                    "isolation.level", "read_committed",
                    "enable.auto.commit", "false",
                    "auto.offset.reset", "none",
                    "allow.auto.create.topics", "false",
                    "key.deserializer", ByteArrayDeserializer.class,
                    "value.deserializer", ByteArrayDeserializer.class);

    private static final Map<String, Object> ADMIN_DEFAULTS =
            Map.of("default.api.timeout.ms", "10000", "request.timeout.ms", "10000");

    /** Spelt so that relocation leaves it alone. */
    private static final String KAFKA_AS_DOCUMENTED =
            String.join(".", "org", "apache", "kafka", "");

    private static final String KAFKA_AS_LOADED =
            KafkaException.class.getPackageName().replaceFirst("common$", "");

    final Map<String, Object> producer;
    final Map<String, Object> consumer;
    final Map<String, Object> admin;

    KafkaSettings(Options options) {
        Map<String, String> given = KafkaSecurity.resolve(options.kafka);
        given.replaceAll(KafkaSettings::relocate);
        producer = layer(options, given, PRODUCER_DEFAULTS, PRODUCER_FIXED);
        consumer = layer(options, given, CONSUMER_DEFAULTS, CONSUMER_FIXED);
        admin = layer(options, given, ADMIN_DEFAULTS, Map.of());
        for (String name : given.keySet()) {
            if (!ProducerConfig.configNames().contains(name)
                    && !ConsumerConfig.configNames().contains(name)) {
                LoggerFactory.getLogger(KafkaSettings.class)
                        .warn("Kafka's client has no setting '{}'.", name);
            }
        }
        check();
    }

    static boolean isFixed(String name) {
        return PRODUCER_FIXED.containsKey(name)
                || CONSUMER_FIXED.containsKey(name)
                || Set.of("bootstrap.servers", "group.id", "transactional.id").contains(name);
    }

    /** Lets a login module keep the name that Kafka's manual gives it, in a relocated jar too. */
    private static String relocate(String name, String value) {
        boolean namesClasses = name.equals("sasl.jaas.config") || !KafkaSecurity.isSecret(name);
        return namesClasses ? value.replace(KAFKA_AS_DOCUMENTED, KAFKA_AS_LOADED) : value;
    }

    /** Kafka loads classes by name through the thread's loader, which is not a plugin's own. */
    private void check() {
        Thread thread = Thread.currentThread();
        ClassLoader callers = thread.getContextClassLoader();
        thread.setContextClassLoader(KafkaSettings.class.getClassLoader());
        try {
            ProducerConfig.configDef().parse(producer);
            ConsumerConfig.configDef().parse(consumer);
        } catch (ConfigException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        } finally {
            thread.setContextClassLoader(callers);
        }
    }

    private static Map<String, Object> layer(
            Options options,
            Map<String, String> given,
            Map<String, Object> defaults,
            Map<String, Object> fixed) {
        Map<String, Object> settings = new HashMap<>(defaults);
        settings.put("bootstrap.servers", options.brokers);
        settings.put("client.id", "lootworks-" + options.serverId.replaceAll("[^\\w.-]", "_"));
        settings.put("enable.metrics.push", "false");
        settings.putAll(given);
        settings.putAll(fixed);
        return settings;
    }
}
