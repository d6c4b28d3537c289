import pytest

from tests.classification.web import WORDS, prose
from wcproject.classification.features import Example, Outlink, PageFeatures
from wcproject.classification.training import train
from wcproject.pages.links import Link


@pytest.fixture(scope="session")
def model():
    """Each subject links to its own host, SUBJECT.test, and all of them to portal.test."""

    def example(subject, number):
        hosts = (f"{subject}.test", "portal.test")
        links = tuple(Outlink(Link(f"http://{host}/{number}"), host) for host in hosts)
        title = prose(subject, f"title{number}", 4)
        return Example(subject, PageFeatures(prose(subject, number), title, "", 900, links))

    return train(example(subject, number) for subject in WORDS for number in range(15))


@pytest.fixture
def model_file(model, tmp_path):
    model.save(tmp_path / "model")
    return tmp_path / "model"
