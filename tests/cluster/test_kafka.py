"""Kafka, against librdkafka's mock cluster: the real protocol, but no real broker."""

import json
import random

import pytest
from confluent_kafka import Consumer, Producer, TopicPartition

from tests.support import paper
from tests.support.faults import Killer
from tests.support.paper import SEARCH, Paper, numbers
from tests.support.program import Program
from tests.support.server import free_port, wait_until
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
    host.produce("found", b"not a parcel")
    host.produce("found", b'{"url": "http://[bad/"}')
    host.flush()

    arguments = {"queue": "found", "job": "j", "idle": 2, "nouns": "off"}
    assert killer.run(lost, lost.crawl_line("queue", **arguments), 60)
    done = heir.crawl("queue", "-O", "out.jsonl", "-s", "WC_KAFKA_DOCUMENTS=documents", **arguments)
    lost("export", "j", "-O", "out.jsonl")
    rows = heir.rows("out.jsonl")
    assert set(numbers(lost.rows("out.jsonl") + rows)) == set(range(SIZE)) - {5}
    assert {(row["channel"], *row["keywords"]) for row in rows} >= {("paper", "예산", "정책")}
    assert "not a parcel" in done.stdout + lost("report", "j").stdout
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
