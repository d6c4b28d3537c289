import json
import unicodedata
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.classification.web import WORDS, prose
from tests.support.corpora import gold
from wcproject.classification.features import Example, Outlink, PageFeatures
from wcproject.classification.model import Model
from wcproject.classification.training import train
from wcproject.errors import InputError
from wcproject.pages.links import Link

KOREAN = {
    "경제": [
        "한국은행이 기준금리를 올렸다",
        "금리 인상에 주가가 내렸다",
        "환율과 물가가 함께 올랐다",
    ],
    "축구": [
        "손흥민이 결승골을 넣었다",
        "대표팀 감독이 선수를 뽑았다",
        "후반에 동점골이 터진 경기",
    ],
}


def best(model, text):
    return model.classes[model.bayes.predict(text).probabilities.argmax()].name


def test_training_reports_accuracy_words_and_hosts(model):
    assert model.accuracy == 1
    for label, each in enumerate(model.classes):
        assert each.words
        assert set(each.words[:5]) <= set(WORDS[each.name].split())
        assert model.hosts.distinctive(label) == [f"{each.name}.test"]


def test_cross_validation_does_not_flatter_classes_that_do_not_differ():
    examples = (Example("ab"[n % 2], PageFeatures(prose("space", n))) for n in range(120))
    assert train(examples).accuracy < 0.65


def test_korean_is_recognised_through_particles_and_decomposed_hangul():
    model = train(
        Example(name, PageFeatures(text)) for name, all_ in KOREAN.items() for text in all_
    )
    assert best(model, "금리는 물가를 따라간다") == "경제"
    assert best(model, unicodedata.normalize("NFD", "감독과 선수들의 결승골")) == "축구"
    assert model.label_of(unicodedata.normalize("NFD", "축구")) == 1


def test_one_example_a_class_trains_without_claiming_an_accuracy():
    model = train(Example(subject, PageFeatures(prose(subject, 0))) for subject in WORDS)
    assert model.accuracy is None
    assert best(model, prose("cooking", 1)) == "cooking"


def test_a_small_class_is_not_swamped_by_a_large_one():
    sizes = {"space": 5, "cooking": 300}
    model = train(
        Example(s, PageFeatures(prose(s, n))) for s, size in sizes.items() for n in range(size)
    )
    assert {best(model, prose("space", n)) for n in range(10, 30)} == {"space"}


def test_an_outward_page_on_another_subject_teaches_no_hosts():
    def outward(subject, host):
        links = (Outlink(Link(f"http://{host}/"), host),)
        return Example("space", PageFeatures(prose(subject, 99), links=links), outward=True)

    examples = [Example(s, PageFeatures(prose(s, n))) for s in WORDS for n in range(4)]
    model = train([*examples, outward("space", "stars.test"), outward("cooking", "pans.test")])
    assert model.hosts.distinctive(model.label_of("space")) == ["stars.test"]
    assert {each.examples for each in model.classes} == {4}


def test_a_class_without_text_is_named():
    with pytest.raises(InputError, match="'blank' has no example with any text"):
        train([Example("space", PageFeatures("rocket")), Example("blank", PageFeatures("the 123"))])


@given(st.text())
def test_any_text_gets_probabilities(model, text):
    assert model.bayes.predict(text).probabilities.sum() == pytest.approx(1)


def test_a_saved_model_judges_alike(model, model_file):
    loaded, text = Model.load(model_file), prose("space", 5)
    assert loaded.classes == model.classes
    assert (
        loaded.bayes.predict(text).probabilities.tolist()
        == model.bayes.predict(text).probabilities.tolist()
    )
    assert loaded.hosts.vote({"space.test": 1}) == model.hosts.vote({"space.test": 1})


def test_a_version_1_model_still_opens():
    model = Model.load(Path(__file__).with_name("version1.model"))
    assert best(model, "rocket orbit") == "space"
    assert model.hosts.owner("cooking.test") == model.label_of("cooking")


def rewritten(path, **changes):
    with np.load(path) as arrays, path.with_name("changed").open("wb") as file:
        np.savez(file, **{**arrays, **changes})
    return path.with_name("changed")


def test_a_newer_model_is_refused(model_file):
    header = json.dumps({"kind": "wcproject topic model", "version": 2}).encode()
    with pytest.raises(InputError, match="newer wcproject"):
        Model.load(rewritten(model_file, header=np.frombuffer(header, np.uint8)))


@pytest.mark.parametrize("bias", [np.zeros(2), np.full(3, np.nan), np.array([{}] * 3, object)])
def test_wrong_arrays_and_pickles_are_refused(model_file, bias):
    with pytest.raises(InputError, match="damaged"):
        Model.load(rewritten(model_file, bias=bias))


@given(st.floats(0, 1, exclude_max=True), st.integers(1, 255), st.booleans())
def test_a_damaged_file_is_refused_or_unharmed(model, model_file, place, flip, cut):
    content = bytearray(model_file.read_bytes())
    at = int(place * len(content))
    content[at] ^= flip
    model_file.with_name("bad").write_bytes(content[:at] if cut else content)
    try:
        loaded = Model.load(model_file.with_name("bad"))
    except InputError:
        return
    assert np.array_equal(loaded.bayes.weights, model.bayes.weights)


def test_real_korean_headlines(corpora):
    rows = gold(corpora, "ynat")
    training = [row for row in rows if row["split"] == "train"][:2000]
    model = train(Example(row["label"], PageFeatures(row["text"])) for row in training)
    tested = [row for row in rows if row["split"] == "dev"][:1000]
    assert np.mean([best(model, row["text"]) == row["label"] for row in tested]) > 0.75
