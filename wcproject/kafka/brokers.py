"""Connect to the brokers, and publish messages with confirmed delivery."""

import json
import logging
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from wcproject.errors import InputError, WcError, missing_extra

if TYPE_CHECKING:
    from confluent_kafka import Consumer, Producer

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

    def publish(self, messages: Iterable[tuple[str, object]]) -> None:
        """Send keys and JSON values, and return once the brokers have all of them."""
        from confluent_kafka import KafkaException

        reports: list[Any] = []
        sent = 0
        try:
            for key, value in messages:
                content = json.dumps(value, ensure_ascii=False).encode(errors="replace")
                self._producer.produce(
                    self.topic, content, key, on_delivery=lambda error, _: reports.append(error)
                )
                sent += 1
        except KafkaException as error:
            raise WcError(f"Kafka did not take a message: {error.args[0].str()}") from None
        while len(reports) < sent:  # Each message is reported, at the latest when it times out.
            self._producer.flush(0.05)
        if failure := next(filter(None, reports), None):
            raise WcError(f"Kafka did not take a message: {failure.str()}")
