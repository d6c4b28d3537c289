"""Read a topic in a consumer group, and commit only the messages whose tasks are done."""

import time
from collections import defaultdict, deque
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import Any

from confluent_kafka import Consumer, KafkaError, KafkaException, TopicPartition

from wcproject.console import say
from wcproject.kafka.brokers import connect
from wcproject.reasons import NO_REASON, Reason

_REFUSALS = (
    KafkaError.TOPIC_AUTHORIZATION_FAILED,
    KafkaError.GROUP_AUTHORIZATION_FAILED,
    KafkaError.TOPIC_EXCEPTION,  # A name that no topic can have.
)
_MOST_OPEN = 200
"""Messages read but not committed. A killed consumer's successor reads these again."""


class TopicConsumer:
    def __init__(self, settings: dict[str, Any], topic: str, group: str) -> None:
        usual = {
            "group.id": group,
            "auto.offset.reset": "earliest",
            "session.timeout.ms": 30_000,
            # The collector may create the topic later. By default that shows after five minutes.
            "topic.metadata.refresh.interval.ms": 5_000,
        }
        self._consumer: Consumer = connect(
            Consumer, usual | settings | {"enable.auto.commit": False}
        )
        self._topic = topic
        self._open: dict[int, deque[tuple[int, str]]] = defaultdict(deque)
        """By partition, the offset of each uncommitted message and the key of its task."""
        self._active_at: float | None = None
        self.trouble = NO_REASON
        """The brokers' latest error, until partitions or messages come."""
        self.is_refused = False
        """Whether that error is one that waiting cannot mend."""
        self._consumer.subscribe([topic], on_assign=self._assigned, on_revoke=self._revoked)

    def _assigned(self, _: object, partitions: list[TopicPartition]) -> None:
        self._active_at = time.monotonic()
        if partitions:
            self.trouble = NO_REASON

    def _revoked(self, _: object, partitions: list[TopicPartition]) -> None:
        self._active_at = None
        for each in partitions:
            self._open.pop(each.partition, None)

    @property
    def open_keys(self) -> set[str]:
        return {key for messages in self._open.values() for _, key in messages if key}

    @property
    def quiet_for(self) -> float:
        """Seconds since the last message. Waiting for partitions counts only after an error."""
        if self._active_at is None or any(self._open.values()):
            return 0.0
        return time.monotonic() - self._active_at

    def read(self, take: Callable[[bytes], str]) -> None:
        """Pass what has arrived to `take`, which returns its task's key, or "" if it has none."""
        room = _MOST_OPEN - sum(map(len, self._open.values()))
        # A consumer that stops polling loses its partitions, so a full one polls them paused.
        pace = self._consumer.resume if room > 0 else self._consumer.pause
        pace(self._consumer.assignment())
        for message in self._consumer.consume(max(room, 1), 0):
            partition, offset = message.partition(), message.offset()
            if error := message.error():
                self._record(error)
            elif partition is not None and offset is not None:
                self._open[partition].append((offset, take(message.value() or b"")))
                self._active_at, self.trouble = time.monotonic(), NO_REASON

    def _record(self, error: KafkaError) -> None:
        if error.code() == KafkaError._PARTITION_EOF:
            return
        self.is_refused |= error.fatal() or error.code() in _REFUSALS
        trouble = Reason("kafka_topic_unread", topic=self._topic, error=error.str())
        if trouble != self.trouble and not self.is_refused:
            say(f"Waiting, as {trouble}")
        self.trouble = trouble
        self._active_at = self._active_at or time.monotonic()

    def commit(self, finished: Collection[str]) -> None:
        """Commit each partition up to its first message whose task is not `finished`."""
        offsets = {}
        for partition, messages in self._open.items():
            while messages and (not messages[0][1] or messages[0][1] in finished):
                offsets[partition] = messages.popleft()[0] + 1
        if offsets:
            places = [TopicPartition(self._topic, *each) for each in offsets.items()]
            with suppress(KafkaException):  # In a rebalance: the new owner reads them again.
                self._consumer.commit(offsets=places, asynchronous=False)

    def close(self) -> None:
        self._consumer.close()
