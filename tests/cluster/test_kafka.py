"""Kafka, against librdkafka's mock cluster: the real protocol, but no real broker."""

import json
import random
from types import SimpleNamespace

import pytest
from confluent_kafka import Consumer, KafkaError, Producer, TopicPartition

from tests.support import paper
from tests.support.faults import Killer
from tests.support.paper import SEARCH, Paper, listed, numbers
from tests.support.program import Program
from tests.support.server import free_port, wait_until
from wcproject.kafka.brokers import Publisher
from wcproject.kafka.consumer import TopicConsumer
from wcproject.kafka.messages import TaskMessage
from wcproject.pages.links import Link
from wcproject.store.values import Task

SIZE = 80
QUICK_GROUPS = {"session.timeout.ms": 6000, "heartbeat.interval.ms": 500}


@pytest.fixture
def cluster():
    """A producer that hosts the mock cluster, and the cluster's address."""
    host = Producer({"test.mock.num.brokers": 1, "log_level": 0})
    [broker] = host.list_topics(timeout=30).brokers.values()
    return host, f"127.0.0.1:{broker.port}"


def machine(folder, servers):
    folder.mkdir()
    wc = Program(folder)
    wc.env |= {
        "WC_KAFKA_SERVERS": servers,
        "WC_KAFKA_CONFIG": json.dumps(QUICK_GROUPS),
        "WC_ALLOW_NETWORKS": "127.0.0.1",
    }
    return wc


def messages(servers, topic, count):
    reader = Consumer({"bootstrap.servers": servers, "group.id": "reader"})
    reader.assign([TopicPartition(topic, partition, 0) for partition in range(4)])
    found = []
    wait_until(lambda: found.extend(reader.consume(500, 0.2)) or len(found) >= count)
    reader.close()
    return [json.loads(each.value()) for each in found]


def test_a_killed_downloaders_pages_go_to_the_next(tmp_path, serve, cluster):
    host, servers = cluster
    killer = Killer(random.Random(3))
    old = paper.article(5, day="2019.01.01")
    site = serve(Paper(SIZE, lambda asked: old if asked.path == "/a/5" else killer(asked)))
    collector, lost, heir = (machine(tmp_path / name, servers) for name in ("c", "lost", "heir"))
    collector.write("wcdata/channels/paper.toml", paper.channel(site.url))
    search = SEARCH | {"keywords": "정책,예산"}
    collector.crawl("paper", "-s", "WC_KAFKA_URLS=found", **search, job="j")
    assert (collector.report("j")["total"]["queued"], site.targets("/a/")) == (SIZE, [])
    host.produce("found", b"not a message")
    host.produce("found", b'{"url": "http://[bad/"}')
    host.flush()

    arguments = {"queue": "found", "job": "j", "idle": 2, "nouns": "off"}
    assert killer.run(lost, lost.crawl_line("queue", **arguments), 60)
    done = heir.crawl("queue", "-O", "out.jsonl", "-s", "WC_KAFKA_DOCUMENTS=documents", **arguments)
    lost("export", "j", "-O", "out.jsonl")
    rows = heir.rows("out.jsonl")
    assert set(numbers(lost.rows("out.jsonl") + rows)) == set(range(SIZE)) - {5}
    assert {(row["channel"], *row["keywords"]) for row in rows} >= {("paper", "예산", "정책")}
    assert "not a message" in done.stdout + lost("report", "j").stdout
    published = messages(servers, "documents", len(rows))
    assert {each["url"]: each["text"] for each in published} == {r["url"]: r["text"] for r in rows}

    watcher = Consumer({"bootstrap.servers": servers, "group.id": "wcproject"})
    for place in watcher.committed([TopicPartition("found", at) for at in range(4)], timeout=30):
        assert place.offset == watcher.get_watermark_offsets(place, timeout=30)[1]
    watcher.close()


def test_a_message_of_format_1_is_read_whole():
    message = """{"format": 1, "url": "https://s.example/v", "method": "POST", "body": "id=\\u00b0",
    "headers": {"Referer": "https://s.example/"}, "key": "k", "channel": "c", "keywords": ["가"],
    "wanted": ["나"], "since": "2021-03-01", "until": "2021-03-31", "known": {"title": "제목"}}"""
    link = Link("https://s.example/v", "POST", b"id=\xb0", {"Referer": "https://s.example/"})
    period = {"since": "2021-03-01", "until": "2021-03-31"}
    data = {"title": "제목", "channel": "c", "wanted": ["나"], **period}
    expected = Task(link, depth=1, keywords=("가",), data=data, key="k")
    assert TaskMessage.model_validate_json(message).task() == expected
    assert len(TaskMessage(url=link.url, key="k" * 9_000).task().key) < 100


def test_a_newer_message_stops_the_downloader_and_stays_in_the_queue(tmp_path, cluster):
    host, servers = cluster
    host.produce("found", b'{"format": 2, "address": "elsewhere"}', partition=0)
    host.flush()
    done = machine(tmp_path / "m", servers).crawl("queue", queue="found", idle=2, status=1)
    assert "newer wcproject" in done.stderr
    watcher = Consumer({"bootstrap.servers": servers, "group.id": "wcproject"})
    assert watcher.committed([TopicPartition("found", 0)], timeout=30)[0].offset <= 0
    watcher.close()


def test_without_a_broker_the_error_says_so(wc):
    assert "WC_KAFKA_SERVERS" in wc.crawl("queue", queue="found", status=2).stderr
    wc.env["WC_KAFKA_SERVERS"] = f"127.0.0.1:{free_port()}"
    wc.env["WC_KAFKA_CONFIG"] = '{"socket.timeout.ms": 1000, "fetch.wait.max.ms": 0}'
    [line] = wc.crawl("queue", queue="found", status=1).stderr.splitlines()
    assert "no Kafka broker answers" in line


def test_a_document_too_large_for_a_message_is_named_and_sent_once_it_fits(
    tmp_path, serve, cluster
):
    _, servers = cluster
    long = paper.article(1).replace("</p>", "길고 긴 문장이 이어진다. " * 3000 + "</p>", 1)
    site = serve(Paper(3, lambda asked: long if asked.path == "/a/1" else None))
    wc = machine(tmp_path / "m", servers)
    file = listed(wc, [f"{site.url}/a/{number}" for number in range(3)])
    line = wc.crawl_line("urls", "-s", "WC_KAFKA_DOCUMENTS=out", file=file, job="j", nouns="off")
    wc.env["WC_KAFKA_CONFIG"] = '{"message.max.bytes": 50000}'
    for _ in range(2):
        assert f"not published: {site.url}/a/1: too large" in wc(*line).stdout
    assert not wc.report("j")["complete"]
    assert numbers(messages(servers, "out", 2)) == [0, 2]
    wc.env["WC_KAFKA_CONFIG"] = "{}"
    assert "Complete" in wc(*line).stdout
    assert numbers(messages(servers, "out", 3)) == [0, 1, 2]


def test_a_batch_that_a_broker_finds_too_large_costs_only_the_large_message(cluster):
    """The mock cluster has no limit of its own, so a stand-in refuses as a broker does."""
    batch, taken = [], []

    def flush(_):
        fits = sum(len(content) for content, _ in batch) < 100
        for content, report in batch:
            taken.extend([json.loads(content)] * fits)
            report(None if fits else KafkaError(KafkaError.MSG_SIZE_TOO_LARGE), None)
        batch.clear()

    publisher = Publisher({"bootstrap.servers": cluster[1]}, "out")
    publisher._producer = SimpleNamespace(
        produce=lambda _, content, key, on_delivery: batch.append((content, on_delivery)),
        flush=flush,
    )
    assert publisher.publish([("a", "one"), ("b", "x" * 200), ("c", "two")]) == [1]
    assert taken == ["one", "two"]


def test_a_missing_topic_is_named_and_ends_the_downloader(tmp_path, cluster):
    done = machine(tmp_path / "m", cluster[1]).crawl("queue", queue="fuond", idle=2, status=1)
    first, *_, last = (line for line in done.stderr.splitlines() if "fuond" in line)
    assert first.startswith("Waiting, as the Kafka topic fuond cannot be read")
    assert "Unknown topic" in last
    assert "Zero hits" not in done.stdout


def test_a_topic_that_is_created_later_is_read(cluster):
    host, servers = cluster
    settings = {"bootstrap.servers": servers, "topic.metadata.refresh.interval.ms": 300}
    consumer, read = TopicConsumer(settings | QUICK_GROUPS, "late", "group"), []
    wait_until(lambda: consumer.read(read.append) or consumer.trouble)
    assert not consumer.is_refused
    host.produce("late", b"hello")
    host.flush()
    wait_until(lambda: consumer.read(read.append) or read)
    assert (read, bool(consumer.trouble)) == ([b"hello"], False)
    consumer._record(KafkaError(KafkaError.TOPIC_AUTHORIZATION_FAILED))
    assert consumer.is_refused
    consumer.close()
