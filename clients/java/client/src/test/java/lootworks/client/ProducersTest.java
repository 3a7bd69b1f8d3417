package lootworks.client;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.message.ApiMessageType;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.requests.ApiVersionsResponse;
import org.apache.kafka.common.requests.MetadataRequest;
import org.apache.kafka.common.requests.RequestHeader;
import org.apache.kafka.common.requests.RequestUtils;
import org.apache.kafka.common.requests.ResponseHeader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Listens, as a broker on loopback, to how a producer asks for a topic. */
@Timeout(60)
class ProducersTest {
    @Test
    void oursNeverAsksABrokerToMakeATopicThoughKafkasOwnDoes() throws IOException {
        assertTrue(asksToCreate(KafkaProducer::new));
        assertFalse(asksToCreate(Producers::open));
    }

    private static boolean asksToCreate(
            Function<Map<String, Object>, KafkaProducer<byte[], byte[]>> open) throws IOException {
        try (ServerSocket broker = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String address = broker.getInetAddress().getHostAddress() + ":" + broker.getLocalPort();
            Options options =
                    new Options(address, "a", Path.of("unused"))
                            .kafka("enable.idempotence", "false");
            KafkaProducer<byte[], byte[]> producer =
                    open.apply(new KafkaSettings(options).producer);
            try {
                assertThrows(KafkaException.class, () -> producer.partitionsFor("deleted"));
                try (Socket connection = broker.accept()) {
                    return firstLookUp(connection).allowAutoTopicCreation();
                }
            } finally {
                producer.close(Duration.ZERO);
            }
        }
    }

    private static MetadataRequest firstLookUp(Socket connection) throws IOException {
        DataInputStream in = new DataInputStream(connection.getInputStream());
        while (true) {
            ByteBuffer bytes = ByteBuffer.wrap(in.readNBytes(in.readInt()));
            RequestHeader header = RequestHeader.parse(bytes);
            if (header.apiKey() == ApiKeys.API_VERSIONS) {
                answer(
                        connection,
                        header,
                        new ApiVersionsResponseData()
                                .setApiKeys(
                                        ApiVersionsResponse.filterApis(
                                                ApiMessageType.ListenerType.BROKER, true, false)));
                continue;
            }
            MetadataRequest request =
                    MetadataRequest.parse(new ByteBufferAccessor(bytes), header.apiVersion());
            if (request.topics().contains("deleted")) {
                return request;
            }
            answer(connection, header, new MetadataResponseData());
        }
    }

    private static void answer(Socket connection, RequestHeader asked, ApiMessage body)
            throws IOException {
        ResponseHeader header = asked.toResponseHeader();
        ByteBuffer bytes =
                RequestUtils.serialize(
                        header.data(), header.headerVersion(), body, asked.apiVersion());
        DataOutputStream out = new DataOutputStream(connection.getOutputStream());
        out.writeInt(bytes.remaining());
        out.write(bytes.array(), bytes.arrayOffset() + bytes.position(), bytes.remaining());
    }
}
