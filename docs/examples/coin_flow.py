"""Sums the sources and sinks of coins, straight from the enchant worker's audit topic.

pip install confluent-kafka protobuf
protoc -I proto --python_out=. proto/lootworks/v1/*.proto
PYTHONPATH=. python docs/examples/coin_flow.py BROKERS [PREFIX]
"""

import argparse
from collections import Counter
from collections.abc import Iterator

from confluent_kafka import OFFSET_BEGINNING, Consumer, KafkaError, KafkaException, TopicPartition

from lootworks.v1.audit_pb2 import AuditEvent

TIMEOUT_S = 60


def read_events(brokers: str, topic: str) -> Iterator[AuditEvent]:
    """Every event that the topic holds, in order for each subject."""
    consumer = Consumer(
        {
            "bootstrap.servers": brokers,
            "group.id": "unused",  # The library wants one, but this joins no group.
            "enable.auto.commit": False,
            "enable.partition.eof": True,
            # Otherwise events of aborted transactions would count, which never happened.
            "isolation.level": "read_committed",
        }
    )
    try:
        metadata = consumer.list_topics(topic, timeout=TIMEOUT_S).topics[topic]
        if metadata.error is not None:
            raise KafkaException(metadata.error)
        unfinished = set(metadata.partitions)
        consumer.assign([TopicPartition(topic, n, OFFSET_BEGINNING) for n in unfinished])
        while unfinished:
            message = consumer.poll(TIMEOUT_S)
            if message is None:
                raise TimeoutError(f"{topic} sent nothing for {TIMEOUT_S} s")
            error = message.error()
            if error is None:
                yield AuditEvent.FromString(message.value() or b"")
            elif error.code() == KafkaError._PARTITION_EOF:
                unfinished -= {message.partition()}
            else:
                raise KafkaException(error)
    finally:
        consumer.close()


def main() -> None:
    parser = argparse.ArgumentParser(description="Sums the sources and sinks of coins.")
    parser.add_argument("brokers")
    parser.add_argument("prefix", nargs="?", default="lootworks")
    arguments = parser.parse_args()

    totals: Counter[str] = Counter()
    for event in read_events(arguments.brokers, f"{arguments.prefix}.enchant.audit"):
        for movement in event.movements:
            if movement.ledger == "coins":
                totals[movement.reason] += movement.delta
    for reason, total in totals.most_common():
        print(f"{total:>15} {reason}")


if __name__ == "__main__":
    main()
