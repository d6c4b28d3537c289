"""The topic model and its statistics, against scikit-learn's and tomotopy's own."""

import math

import numpy as np
import pytest
import tomotopy
from scipy import sparse
from sklearn.decomposition import LatentDirichletAllocation
from sklearn.metrics import normalized_mutual_info_score
from tomotopy.coherence import Coherence

from wcproject.analysis.corpus import Corpus
from wcproject.analysis.entry import Entry
from wcproject.analysis.lda.inference import coherences, expected_counts, infer_shares, perplexity
from wcproject.analysis.lda.model import Trial, choose, fit_topics
from wcproject.errors import InputError


def planted(documents=120, subjects=4, length=30):
    """Documents that draw most of their nouns from one subject's twelve, and the subjects."""
    chance = np.random.default_rng(3)
    labels = chance.integers(subjects, size=documents)
    own = chance.random((documents, length)) < 0.85
    drawn = np.where(own, labels[:, None], chance.integers(subjects, size=own.shape))
    words = drawn * 12 + chance.integers(12, size=own.shape)
    return [[f"w{word}" for word in row] for row in words], labels


def corpus_of(texts):
    return Corpus.of(Entry([text]) for text in texts)


def fit(texts, counts=(4,), **changes):
    return fit_topics(
        corpus_of(texts), counts, **{"seed": 1, "iterations": 100, "sample": 10**5} | changes
    )


def counts_of(corpus):
    return sparse.vstack(list(corpus.counts(corpus.documents, len(corpus.terms)))).astype(float)


@pytest.mark.parametrize("sample", [10**5, 1200])
def test_planted_subjects_are_found_with_or_without_sampling(sample):
    texts, labels = planted()
    model = fit(texts, sample=sample)
    assert model.is_sampled == (sample == 1200)
    assert model.sampled <= sample
    assert normalized_mutual_info_score(labels, model.shares.argmax(axis=1)) == pytest.approx(1)
    assert model.shares.sum(axis=1) == pytest.approx(1)
    assert model.topics.sum(axis=0) == pytest.approx(1, abs=1e-5)
    assert (np.diff(model.shares.mean(axis=0)) <= 0).all()
    for topic, shares in zip(model.topics.T, model.shares.T, strict=True):
        subjects = {int(model.terms[at][1:]) // 12 for at in np.argsort(-topic)[:12]}
        assert subjects == {labels[shares.argmax()]}


def test_the_seed_fixes_the_result():
    texts = planted()[0]
    first, again, other = (fit(texts, [6], seed=seed, sample=3000).shares for seed in (1, 1, 0))
    assert (first == again).all()
    assert not np.allclose(first, other)


def test_the_number_of_subjects_is_chosen():
    model = fit(planted()[0], [2, 3, 4, 5, 8, 60])
    assert len(model.alpha) == 4
    assert [trial.topics for trial in model.trials] == [2, 3, 4, 5, 8]  # There are only 48 terms.
    assert model.trials[0].perplexity > model.trials[1].perplexity > model.trials[2].perplexity
    assert choose([Trial(3, 0.1, 9), Trial(4, 0.295, 9), Trial(5, 0.3, 1)]) == 4


def test_documents_without_shared_terms_keep_their_place():
    texts, labels = planted(40)
    model = fit([[], ["once"], *texts])
    assert model.lengths[:3].tolist() == [0, 0, 30]
    assert "once" not in model.terms
    assert normalized_mutual_info_score(labels, model.shares[2:].argmax(axis=1)) == pytest.approx(1)
    with pytest.raises(InputError, match="too little text for 4 topics: 2 documents share 1 terms"):
        fit([["a", "b"], ["a", "c"], ["d"]])


def test_the_smallest_corpora_give_numbers():
    for texts in ([["a", "b"], ["a", "b"]], [["a"], ["b"], ["a"], ["b"]]):
        model = fit(texts, [2, 3])
        assert model.shares.sum(axis=1) == pytest.approx(1)
        assert np.isfinite([*model.coherences, *model.trials[0]]).all()


def test_inference_agrees_with_scikit_learn():
    counts = counts_of(corpus_of(planted(30)[0]))
    peer = LatentDirichletAllocation(4, doc_topic_prior=0.5, mean_change_tol=1e-9, random_state=0)
    peer.set_params(max_iter=5, max_doc_update_iter=500).fit(counts)
    topics, alpha = peer.exp_dirichlet_component_.T, np.full(4, 0.5)
    shares = infer_shares(counts, topics, alpha, 500)
    assert shares == pytest.approx(peer.transform(counts), abs=1e-4)
    uses = expected_counts(counts, topics, alpha, 500)
    assert uses.sum(axis=1) == pytest.approx(counts.sum(axis=0))
    # Each document's γ is α and its nouns in each topic, and sums to 2 + 30.
    assert uses.sum(axis=0) == pytest.approx((shares * 32 - 0.5).sum(axis=0))


def test_coherence_agrees_with_tomotopy():
    texts = planted(100)[0]
    corpus, peer = corpus_of(texts), tomotopy.LDAModel(k=2, seed=1)
    for text in texts:
        peer.add_doc(text)
    peer.train(0, workers=1)
    lists = [[f"w{n}" for n in range(start, start + 5)] for start in (0, 10, 30)]
    measure = Coherence(peer, ("DOCUMENT", "ONE_ONE", "NPMI"), targets=corpus.terms)
    counts = counts_of(corpus)
    own = coherences([counts[:7], counts[7:]], [list(map(corpus.terms.index, w)) for w in lists])
    assert own == pytest.approx([measure.get_score(words) for words in lists], abs=1e-6)
    # tomotopy smooths pairs that never meet. Here they have NPMI's lower bound.
    apart = sparse.csr_array([[1, 1, 0], [0, 0, 1]])
    assert coherences([apart], [[0, 1], [0, 2]]).tolist() == [1, -1]


def test_perplexity_worked_by_hand():
    """Three uses of a term of topic 1 alone give it the share (1 + 3) / (2 + 3)."""
    topics = np.array([[0.5, 1e-12], [0.5, 0.25], [1e-12, 0.75]])
    seen, hidden = sparse.csr_array([[3.0, 0, 0]]), sparse.csr_array([[0, 2.0, 1]])
    chances = (0.8 * 0.5 + 0.2 * 0.25) ** 2 * (0.2 * 0.75)
    assert perplexity(seen, hidden, topics, np.ones(2)) == pytest.approx(math.pow(chances, -1 / 3))
