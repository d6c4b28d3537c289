"""Lay out and draw the keyword network."""

import math

import networkx as nx
import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import shortest_path

from wcproject.analysis.figures import svg
from wcproject.analysis.network import Network, Tie

Points = NDArray[np.float64]

TIES_DRAWN = 3
"""Ties drawn per term. Nearly all common terms are tied, and every tie would hide them."""

_WIDTH, _HEIGHT = 800, 600
_NODES_PER_CANVAS = 55
_LABEL = 13
_MARGIN = 12


def network_svg(network: Network) -> str:
    """Return the drawing: nodes sized by frequency and coloured by cluster, with closest ties."""
    ties, radii, places = closest_ties(network), _radii(network), layout(network)
    width, height = _canvas(network)
    strongest = max((tie.weight for tie in ties), default=1)
    lines, circles, labels = [], [], []
    for i, j, weight in reversed(ties):
        cluster = network.nodes[i].cluster
        inside = cluster == network.nodes[j].cluster
        stroke = svg.colour(cluster - 1) if inside else "#8a8f94"
        (x1, y1), (x2, y2) = places[[i, j]].tolist()
        thickness = 0.6 + 3.4 * weight / strongest
        lines.append(svg.line(x1, y1, x2, y2, stroke, stroke_width=thickness, stroke_opacity=0.38))
    halo = {
        "stroke": "#fff",
        "stroke_width": 3,
        "stroke_linejoin": "round",
        "paint_order": "stroke",
    }
    for node, (x, y), radius in zip(network.nodes, places.tolist(), radii.tolist(), strict=True):
        tip = svg.tooltip(f"{node.term}: {node.frequency:,}, cluster {node.cluster}")
        fill = svg.colour(node.cluster - 1)
        circles.append(svg.element("circle", tip, cx=x, cy=y, r=radius, fill=fill, stroke="#fff"))
        labels.append(svg.text(x, y + radius + 9, svg.short(node.term), _LABEL, "middle", **halo))
    names = (
        f"{number}: {', '.join(svg.short(node.term) for node in nodes[:2])} ({len(nodes)})"
        for number, nodes in network.clusters.items()
    )
    key, key_height = svg.legend(names, _MARGIN, height + 4, width)
    parts = [*lines, *circles, *labels, key]
    return svg.figure("Keyword network", width, height + 4 + key_height, parts)


def closest_ties(network: Network) -> list[Tie]:
    """Each term's ties that most exceed chance, and a spanning tree of such ties.

    By weight alone, every term would point at the same few commonest ones.
    """
    graph = nx.Graph()
    degrees = [node.weighted_degree for node in network.nodes]
    total = sum(degrees)
    for tie in network.ties:
        expected = degrees[tie.source] * degrees[tie.target] / total
        residual = (tie.weight - expected) / math.sqrt(expected)
        graph.add_edge(tie.source, tie.target, weight=residual, tie=tie)
    drawn = {data["tie"] for _, _, data in nx.maximum_spanning_edges(graph)}
    for node in graph:
        ranked = sorted(graph[node].values(), key=lambda data: -data["weight"])
        drawn.update(data["tie"] for data in ranked[:TIES_DRAWN])
    return [tie for tie in network.ties if tie in drawn]


def layout(network: Network) -> Points:
    """Return the coordinates of each node. The layout is deterministic."""
    clusters = np.array([node.cluster for node in network.nodes])
    same = clusters[:, None] == clusters
    steps = np.zeros(same.shape)
    for i, j, _ in closest_ties(network):
        steps[i, j] = 1
    hops = np.minimum(shortest_path(steps, directed=False), 4)
    points = _embed(hops**0.8 + 1.6 * ~same)
    canvas, radii = np.array(_canvas(network)), _radii(network)
    widths = np.array([svg.text_width(svg.short(node.term), _LABEL) for node in network.nodes])
    # Half the size of the box around each circle and the label under it.
    halves = np.column_stack([np.maximum(widths / 2, radii) + 5, radii + _LABEL / 2 + 6])
    span = np.maximum(np.ptp(points, axis=0), 1)
    points = canvas / 2 + (points - (points.min(0) + points.max(0)) / 2) / span * (canvas - 90)
    return _separate(points, halves, canvas) - [0, _LABEL / 2 + 2]


def _embed(distances: Points) -> Points:
    """Points at about these distances, by stress majorisation from classical scaling."""
    size = len(distances)
    centring = np.eye(size) - 1 / size
    points = np.random.default_rng(0).normal(0, 0.05, (size, 2))
    if size < 2:
        return points
    values, vectors = np.linalg.eigh(-centring @ distances**2 @ centring / 2)
    axes = vectors[:, :-3:-1] * np.sqrt(np.abs(values[:-3:-1]))
    points += axes * np.where(axes[0] > 0, -1, 1)
    pull = np.divide(1, distances**2, out=np.zeros_like(distances), where=distances > 0)
    inverse = np.linalg.pinv(np.diag(pull.sum(axis=1)) - pull, hermitian=True, rtol=1e-9)
    for _ in range(200):
        apart = np.linalg.norm(points[:, None] - points, axis=2) + 1e-9
        ratios = pull * distances / apart
        points = inverse @ (ratios.sum(axis=1)[:, None] * points - ratios @ points)
    return points


def _separate(points: Points, halves: Points, canvas: Points) -> Points:
    """Push overlapping boxes apart along the axis of least overlap, within the canvas."""
    order = np.arange(len(points))
    nudge = 1e-3 * np.sign(order[:, None] - order)[..., None]
    for _ in range(300):
        points = np.clip(points, halves, canvas - halves)
        offsets = points[:, None] - points + nudge
        overlaps = halves[:, None] + halves - np.abs(offsets)
        touching = (overlaps > 0.5).all(axis=2) & (order[:, None] != order)
        if not touching.any():
            break
        shorter = overlaps == overlaps.min(axis=2, keepdims=True)
        pushes = 0.55 * np.sign(offsets) * overlaps * shorter * touching[..., None]
        points = points + pushes.sum(1)
    return points


def _radii(network: Network) -> Points:
    frequencies = np.array([node.frequency for node in network.nodes], float)
    radii: Points = np.maximum(19 * np.sqrt(frequencies / frequencies.max()), 4)
    return radii


def _canvas(network: Network) -> tuple[float, float]:
    scale = math.sqrt(len(network.nodes) / _NODES_PER_CANVAS)
    return _WIDTH * max(scale, 1), _HEIGHT * max(scale, 0.5)
