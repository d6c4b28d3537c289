"""Build the co-occurrence network of the top terms, and compute centralities."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import networkx as nx
import numpy as np
from scipy.sparse.csgraph import shortest_path

from wcproject.analysis.concor import Matrix, concor
from wcproject.analysis.corpus import Corpus, Integers, slices
from wcproject.analysis.method import Method

_TOLERANCE = 1e-9


class Node(NamedTuple):
    term: str
    frequency: int
    cluster: int
    degree: float
    betweenness: float
    closeness: float
    eigenvector: float
    weighted_degree: int
    weighted_betweenness: float
    weighted_closeness: float
    weighted_eigenvector: float


class Tie(NamedTuple):
    """An edge between two nodes, given by their indexes."""

    source: int
    target: int
    weight: int


@dataclass(frozen=True, slots=True)
class Network:
    nodes: tuple[Node, ...]
    """Commonest first."""
    matrix: tuple[tuple[int, ...], ...]
    """Every co-occurrence count, in the order of `nodes`."""
    ties: tuple[Tie, ...]
    """Strongest first."""

    @property
    def density(self) -> float:
        return len(self.ties) / max(math.comb(len(self.nodes), 2), 1)

    @property
    def clusters(self) -> dict[int, list[Node]]:
        numbers = sorted({node.cluster for node in self.nodes})
        return {n: [node for node in self.nodes if node.cluster == n] for n in numbers}


def build_network(corpus: Corpus, method: Method) -> Network:
    size = min(method.top, len(corpus.terms))
    matrix = _cooccurrences(corpus, size, method)
    weights = np.where(matrix >= method.min_weight, matrix, 0)
    tied = (weights > 0).astype(np.int64)
    columns = (
        corpus.terms[:size],
        corpus.frequencies[:size].tolist(),
        concor(matrix.astype(float), method.depth),
        (tied.sum(axis=1) / max(size - 1, 1)).tolist(),
        *_centralities(tied),
        weights.sum(axis=1).tolist(),
        *_centralities(weights),
    )
    pairs = np.argwhere(np.triu(weights)).tolist()
    ties = sorted((Tie(i, j, int(weights[i, j])) for i, j in pairs), key=lambda tie: -tie.weight)
    nodes = tuple(Node(*values) for values in zip(*columns, strict=True))
    return Network(nodes, tuple(map(tuple, matrix.tolist())), tuple(ties))


def _cooccurrences(corpus: Corpus, size: int, method: Method) -> Integers:
    matrix = np.zeros((size, size), np.int64)
    if method.unit == "window":
        for bounds in slices(corpus.documents):
            tokens = corpus.tokens[bounds[0] : bounds[-1]]
            owner = np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))
            for gap in range(1, method.window):
                left, right = tokens[:-gap], tokens[gap:]
                near = (left < size) & (right < size) & (owner[:-gap] == owner[gap:])
                cells = np.bincount(left[near] * size + right[near], minlength=size * size)
                matrix += cells.reshape(size, size)
        matrix = matrix + matrix.T
    else:
        bounds = corpus.sentences if method.unit == "sentence" else corpus.documents
        for counts in corpus.counts(bounds, size):
            present = counts.sign()
            matrix += (present.T @ present).toarray()
    np.fill_diagonal(matrix, 0)
    return matrix


def _centralities(weights: Integers) -> tuple[list[float], list[float], list[float]]:
    """Betweenness, closeness and eigenvector centrality, where a tie's length is 1 / weight."""
    lengths = np.divide(1.0, weights, out=np.zeros(weights.shape), where=weights > 0)
    distances = shortest_path(lengths, directed=False)
    direct = np.where(lengths <= distances * (1 + _TOLERANCE), weights, 0)
    return _betweenness(direct), _closeness(distances), _eigenvector(weights.astype(float))


def _betweenness(weights: Integers) -> list[float]:
    ties = [(i, j, int(weights[i, j])) for i, j in np.argwhere(np.triu(weights)).tolist()]
    # Whole-number lengths keep equal paths equal: in floating point, 1/10 + 1/15 is not 1/6.
    unit = math.lcm(*{weight for _, _, weight in ties})
    graph = nx.empty_graph(len(weights))
    graph.add_weighted_edges_from((i, j, unit // weight) for i, j, weight in ties)
    return list(nx.betweenness_centrality(graph, weight="weight" if unit > 1 else None).values())


def _closeness(distances: Matrix) -> list[float]:
    reachable = np.isfinite(distances)
    others = reachable.sum(axis=1) - 1
    totals = np.where(reachable, distances, 0).sum(axis=1) * (len(distances) - 1)
    return [float(r * r / total) if r else 0.0 for r, total in zip(others, totals, strict=True)]


def _eigenvector(weights: Matrix) -> list[float]:
    if not weights.any():
        return [0.0] * len(weights)
    values, vectors = np.linalg.eigh(weights)
    # Disconnected components can share the top eigenvalue. Mix them as power iteration would.
    leading = vectors[:, values > values[-1] * (1 - _TOLERANCE)]
    vector = np.abs(leading @ leading.sum(axis=0))
    return [round(float(value), 12) for value in vector / np.linalg.norm(vector)]
