package lootworks.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.RetriableException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A transport over Kafka. Its own thread connects, and then reads results. */
final class KafkaTransport implements Transport {
    private static final Logger LOG = LoggerFactory.getLogger(KafkaTransport.class);
    private static final long RETRY_MS = 1_000;
    private static final long METADATA_POLL_MS = 10;
    private static final long METADATA_WAIT_MS = 10_000;
    private static final int QUEUED_ARRIVALS = 32;

    private final Options options;
    private final KafkaSettings settings;
    private final AnswerTopics answerTopics;
    private final BlockingQueue<List<Result>> arrivals = new ArrayBlockingQueue<>(QUEUED_ARRIVALS);
    private final AtomicReference<String> sendProblem = new AtomicReference<>();
    private final AtomicReference<String> readProblem =
            new AtomicReference<>("Connecting to Kafka.");
    private volatile KafkaProducer<byte[], byte[]> producer;

    /** Null until it has connected. */
    private volatile Set<Worker> workers;

    private volatile boolean closed;
    private Thread thread;

    KafkaTransport(Options options) {
        this.options = options;
        this.settings = new KafkaSettings(options);
        this.answerTopics = new AnswerTopics(options);
    }

    @Override
    public void start(Runnable wake) {
        thread = new Thread(() -> run(wake), "lootworks-results");
        thread.setContextClassLoader(KafkaTransport.class.getClassLoader());
        thread.setDaemon(true);
        thread.start();
    }

    private void run(Runnable wake) {
        try (ResultReader reader = new ResultReader(options, settings, answerTopics)) {
            List<Result> first = retrying(() -> connect(reader));
            for (List<Result> next = first; !closed; next = retrying(reader::poll)) {
                workers = reader.workers();
                reader.problem().ifPresent(readProblem::set);
                if (next != null) {
                    arrivals.put(next);
                    wake.run();
                }
            }
        } catch (InterruptedException | InterruptException e) {
            LOG.debug("The client is closed.", e);
        } catch (RuntimeException | Error e) {
            readProblem.set("No more results are read: " + e);
            LOG.error("No more results are read.", e);
        }
    }

    private interface Attempt {
        List<Result> make() throws InterruptedException;
    }

    private List<Result> retrying(Attempt attempt) throws InterruptedException {
        while (!closed) {
            try {
                List<Result> arrival = attempt.make();
                readProblem.set(null);
                return arrival;
            } catch (InterruptException e) {
                throw e;
            } catch (KafkaException e) {
                note(readProblem, "Cannot read results from " + options.brokers, e);
                Thread.sleep(RETRY_MS);
            }
        }
        return null;
    }

    private List<Result> connect(ResultReader reader) throws InterruptedException {
        reader.connect();
        if (producer == null) {
            producer = Producers.open(settings.producer);
        }
        long deadlineMs = Time.SYSTEM.elapsedMs() + METADATA_WAIT_MS;
        while (reader.workers().stream().filter(worker -> partitionCount(worker) == 0).count() > 0
                && Time.SYSTEM.elapsedMs() < deadlineMs) {
            Thread.sleep(METADATA_POLL_MS);
        }
        return List.of();
    }

    /** Returns 0, having asked, while the producer does not know. */
    private int partitionCount(Worker worker) {
        try {
            return producer.partitionsFor(commandsOf(worker)).size();
        } catch (KafkaException e) {
            if (workers != null) {
                note(sendProblem, "Cannot send to " + commandsOf(worker), e);
            }
            return 0;
        }
    }

    @Override
    public List<Result> receive() {
        return arrivals.poll();
    }

    @Override
    public boolean send(Packet packet) {
        int partitions = lacks(packet.worker()) ? 0 : partitionCount(packet.worker());
        if (!Partitions.canRoute(packet, partitions)) {
            return false;
        }
        String key = packet.header().getSubject();
        String topic = commandsOf(packet.worker());
        Thread caller = Thread.currentThread();
        AtomicBoolean taken = new AtomicBoolean(true);
        try {
            producer.send(
                    new ProducerRecord<>(
                            topic,
                            Partitions.of(key, partitions),
                            key.getBytes(UTF_8),
                            packet.envelope().toByteArray()),
                    (unused, failure) -> {
                        if (failure == null) {
                            sendProblem.set(null);
                            return;
                        }
                        note(sendProblem, "Cannot send to " + topic, failure);
                        // A full buffer is reported before send returns.
                        if (caller.equals(Thread.currentThread())
                                && failure instanceof RetriableException) {
                            taken.set(false);
                        }
                    });
        } catch (KafkaException e) {
            note(sendProblem, "Cannot send to " + topic, e);
            return false;
        }
        return taken.get();
    }

    @Override
    public boolean readsAnswers(Worker worker) {
        return answerTopics.isRead(worker);
    }

    @Override
    public boolean lacks(Worker worker) {
        Set<Worker> known = workers;
        return known != null && !known.contains(worker);
    }

    @Override
    public Optional<String> problem() {
        return Optional.ofNullable(readProblem.get())
                .or(() -> Optional.ofNullable(sendProblem.get()));
    }

    @Override
    public void close(Duration patience) {
        closed = true;
        thread.interrupt();
        try {
            thread.join(METADATA_WAIT_MS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        if (producer != null) {
            producer.close(patience);
        }
    }

    private String commandsOf(Worker worker) {
        return options.prefix + "." + worker.id() + ".commands";
    }

    /** Logs a lasting problem once, and not at every attempt. */
    private static void note(AtomicReference<String> problem, String what, Throwable failure) {
        Throwable cause = failure;
        while (cause.getCause() != null) {
            cause = cause.getCause();
        }
        String text = what + ": " + cause.getMessage();
        String before = problem.getAndSet(text);
        if (before == null || !before.startsWith("Cannot ")) {
            LOG.warn("{} The client keeps trying.", text.endsWith(".") ? text : text + ".");
        }
    }
}
