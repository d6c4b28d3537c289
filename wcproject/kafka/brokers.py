"""Connect to the brokers, and publish messages with confirmed delivery."""

import json
import logging
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from wcproject.errors import InputError, WcError, missing_extra

if TYPE_CHECKING:
    from confluent_kafka import Consumer, KafkaError, Producer

logger = logging.getLogger(__name__)

_PATIENCE = 20


def configuration(servers: str, extra: str) -> dict[str, Any]:
    """librdkafka's settings. `extra` is a JSON object of them, which may hold a password."""
    try:
        import confluent_kafka  # noqa: F401
    except ImportError:
        raise missing_extra("Kafka", "confluent-kafka") from None
    if not servers:
        raise InputError("set WC_KAFKA_SERVERS to the brokers, as in HOST:9092")
    try:
        return {
            "bootstrap.servers": servers,
            "logger": logger,
            "log_level": 2,
            **json.loads(extra or "{}"),
        }
    except (ValueError, TypeError):
        raise InputError("WC_KAFKA_CONFIG is not a JSON object") from None


def connect(kind: Any, settings: dict[str, Any]) -> Any:
    """A producer or consumer whose brokers have answered."""
    from confluent_kafka import KafkaException

    try:
        client: Producer | Consumer = kind(settings)
    except KafkaException as error:
        raise InputError(f"WC_KAFKA_CONFIG: {error.args[0].str()}") from None
    try:
        client.list_topics(timeout=min(settings.get("socket.timeout.ms", 1e9) / 1000, _PATIENCE))
    except KafkaException:
        raise WcError(f"no Kafka broker answers at {settings['bootstrap.servers']}") from None
    return client


class Publisher:
    def __init__(self, settings: dict[str, Any], topic: str) -> None:
        from confluent_kafka import Producer

        self.topic = topic
        usual = {"acks": "all", "compression.type": "zstd", "message.timeout.ms": _PATIENCE * 1000}
        self._producer: Producer = connect(Producer, usual | settings)

    def publish(self, messages: Sequence[tuple[str, object]]) -> list[int]:
        """Send keys and JSON values, and return once the brokers have all that they can take.

        Return the positions of the messages that are too large for the client or the brokers.
        """
        from confluent_kafka import KafkaError

        errors = self._deliver(messages)
        for error in errors.values():
            if error.code() != KafkaError.MSG_SIZE_TOO_LARGE:
                raise WcError(f"Kafka did not take a message: {error.str()}")
        # A broker refuses a whole batch for its size, so each message is tried on its own.
        return [at for at in sorted(errors) if len(messages) == 1 or self.publish([messages[at]])]

    def _deliver(self, messages: Sequence[tuple[str, object]]) -> dict[int, "KafkaError"]:
        """Return the error of each message that has one, by position."""
        from confluent_kafka import KafkaException

        reports: dict[int, KafkaError | None] = {}

        def report(at: int, error: "KafkaError | None", _: object = None) -> None:
            reports[at] = error

        for at, (key, value) in enumerate(messages):
            content = json.dumps(value, ensure_ascii=False).encode(errors="replace")
            try:
                self._producer.produce(self.topic, content, key, on_delivery=partial(report, at))
            except KafkaException as error:
                report(at, error.args[0])
        while len(reports) < len(messages):  # Each is reported, at the latest when it times out.
            self._producer.flush(0.05)
        return {at: error for at, error in reports.items() if error is not None}
