import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.server.policy.CreateTopicPolicy;

/** Refuses topic settings as hosted brokers do. A topic's prefix chooses the policy. */
public class ProviderPolicy implements CreateTopicPolicy {
    /** What Amazon MSK Serverless lets a topic set. */
    private static final Set<String> EDITABLE =
            Set.of(
                    "cleanup.policy",
                    "compression.type",
                    "max.message.bytes",
                    "message.timestamp.type",
                    "retention.bytes",
                    "retention.ms");

    @Override
    public void validate(RequestMetadata request) {
        Map<String, String> configs = request.configs();
        if (request.topic().startsWith("managed") && !EDITABLE.containsAll(configs.keySet())) {
            throw new PolicyViolationException("That configuration is not allowed.");
        }
        if (request.topic().startsWith("uncompacted") && configs.containsValue("compact")) {
            throw new PolicyViolationException("cleanup.policy must be delete on this plan.");
        }
    }

    @Override
    public void configure(Map<String, ?> configs) {}

    @Override
    public void close() {}
}
