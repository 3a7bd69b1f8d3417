package lootworks.client;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.ApiVersions;
import org.apache.kafka.clients.ClientUtils;
import org.apache.kafka.clients.KafkaClient;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.internals.ProducerInterceptors;
import org.apache.kafka.clients.producer.internals.ProducerMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.internals.ClusterResourceListeners;
import org.apache.kafka.common.requests.MetadataRequest;
import org.apache.kafka.common.serialization.Serializer;
import org.apache.kafka.common.utils.LogContext;

/**
 * Makes a producer that never creates a topic. Kafka's own asks the broker to create every topic
 * that it looks up, with no setting against it. A default broker would then make a deleted command
 * topic again, with one partition and the wrong timestamps.
 */
final class Producers {
    private static final org.apache.kafka.common.utils.Time CLOCK =
            org.apache.kafka.common.utils.Time.SYSTEM;

    private static final class Metadata extends ProducerMetadata {
        Metadata(ProducerConfig config) {
            super(
                    config.getLong(ProducerConfig.RETRY_BACKOFF_MS_CONFIG),
                    config.getLong(ProducerConfig.RETRY_BACKOFF_MAX_MS_CONFIG),
                    config.getLong(ProducerConfig.METADATA_MAX_AGE_CONFIG),
                    config.getLong(ProducerConfig.METADATA_MAX_IDLE_CONFIG),
                    new LogContext(),
                    new ClusterResourceListeners(),
                    CLOCK);
        }

        @Override
        public synchronized MetadataRequest.Builder newMetadataRequestBuilder() {
            return withoutCreation(super.newMetadataRequestBuilder());
        }

        @Override
        public synchronized MetadataRequest.Builder newMetadataRequestBuilderForNewTopics() {
            return withoutCreation(super.newMetadataRequestBuilderForNewTopics());
        }

        private static MetadataRequest.Builder withoutCreation(MetadataRequest.Builder request) {
            return new MetadataRequest.Builder(List.copyOf(request.topics()), false);
        }
    }

    private Producers() {}

    @SuppressWarnings("unchecked") // The settings name the serializers of bytes.
    static KafkaProducer<byte[], byte[]> open(Map<String, Object> settings) {
        ProducerConfig config = new ProducerConfig(settings);
        Metadata metadata = new Metadata(config);
        metadata.bootstrap(ClientUtils.parseAndValidateAddresses(config));
        try {
            // The constructor that takes the metadata is not public.
            Constructor<?> constructor =
                    KafkaProducer.class.getDeclaredConstructor(
                            ProducerConfig.class,
                            Serializer.class,
                            Serializer.class,
                            ProducerMetadata.class,
                            KafkaClient.class,
                            ProducerInterceptors.class,
                            ApiVersions.class,
                            org.apache.kafka.common.utils.Time.class);
            constructor.setAccessible(true);
            return (KafkaProducer<byte[], byte[]>)
                    constructor.newInstance(
                            config, null, null, metadata, null, null, new ApiVersions(), CLOCK);
        } catch (InvocationTargetException e) {
            throw new KafkaException(e.getCause());
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(
                    "This is not the version of kafka-clients that the client was built with.", e);
        }
    }
}
