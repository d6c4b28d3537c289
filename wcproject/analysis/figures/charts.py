"""Draw the trend charts and the bar charts of top terms."""

import math
from collections.abc import Sequence

from wcproject.analysis.figures import svg
from wcproject.analysis.findings import Analysis

_WIDTH = 800
_MOST_CHANNELS = 6
_ROW = 22


def trend_svg(analysis: Analysis) -> str:
    """Documents in each period, stacked by channel. Empty when no document has a date."""
    trend = analysis.trend
    if not trend.periods:
        return ""
    series = list(trend.by_channel.items())
    if len(series) > _MOST_CHANNELS:
        rest = [counts for _, counts in series[_MOST_CHANNELS - 1 :]]
        others = tuple(map(sum, zip(*rest, strict=True)))
        series[_MOST_CHANNELS - 1 :] = [(f"{len(rest)} others", others)]
    left, right, top, bottom = 62, _WIDTH - 10, 10, 230
    ticks = _ticks(max(period.documents for period in trend.periods))
    scale, step = (bottom - top) / ticks[-1], (right - left) / len(trend.periods)
    upright = f"rotate(-90 10 {(top + bottom) // 2})"
    parts = [svg.text(10, (top + bottom) / 2, "Documents", 12, "middle", transform=upright)]
    for tick in ticks:
        y = bottom - tick * scale
        parts += [svg.line(left, y, right, y), svg.text(left - 6, y, f"{tick:,}", 11, "end")]
    width, label_every = min(step * 0.82, 56), math.ceil(84 / step)
    for at, period in enumerate(trend.periods):
        centre, y = left + (at + 0.5) * step, float(bottom)
        for index, (channel, counts) in enumerate(series):
            if height := counts[at] * scale:
                y -= height
                tip = svg.tooltip(f"{period.name} {channel}: {counts[at]:,}")
                box = {"x": centre - width / 2, "y": y, "width": width, "height": height}
                parts.append(svg.element("rect", tip, **box, fill=svg.colour(index)))
        if at % label_every == 0 and centre < _WIDTH - svg.text_width(period.name, 11) / 2:
            parts.append(svg.line(centre, bottom, centre, bottom + 4, svg.INK))
            parts.append(svg.text(centre, bottom + 14, period.name, 11, "middle"))
    parts.append(svg.line(left, bottom, right, bottom, svg.INK))
    names = [svg.short(name or "(none)") for name, _ in series]
    key, height = svg.legend(names, left, bottom + 28, right) if len(names) > 1 else ("", 0)
    return svg.figure(f"Documents by {trend.interval}", _WIDTH, bottom + 28 + height, [*parts, key])


def term_trends_svg(analysis: Analysis, count: int = 8) -> str:
    """A small chart for each top term, on one scale. Empty with fewer than two periods."""
    periods, nodes = analysis.trend.periods, analysis.network.nodes[:count]
    if len(periods) < 2:
        return ""
    highest = _ticks(max(max(period.frequencies[:count]) for period in periods))[-1]
    width, height, parts = 166, 70, []
    for index, node in enumerate(nodes):
        left, top = 52 + index % 4 * (width + 27), 24 + index // 4 * (height + 52)
        right, bottom = left + width, top + height
        points = " ".join(
            f"{left + width * at / (len(periods) - 1):.1f},"
            f"{bottom - height * period.frequencies[index] / highest:.1f}"
            for at, period in enumerate(periods)
        )
        area = f"{left},{bottom} {points} {right},{bottom}"
        parts += [
            svg.text(left, top - 12, svg.short(node.term), 13, font_weight="bold"),
            svg.line(left, top, right, top),
            svg.element("polygon", points=area, fill=svg.colour(0), fill_opacity=0.12),
            svg.element("polyline", points=points, fill="none", stroke=svg.colour(0)),
            svg.line(left, bottom, right, bottom, svg.INK),
            svg.text(left, bottom + 11, periods[0].name, 10, fill=svg.MUTED),
            svg.text(right, bottom + 11, periods[-1].name, 10, "end", fill=svg.MUTED),
        ]
        if index % 4 == 0:
            parts.append(svg.text(left - 6, top, f"{highest:,}", 11, "end"))
            parts.append(svg.text(left - 6, bottom, "0", 11, "end"))
    rows = math.ceil(len(nodes) / 4)
    return svg.figure("The top terms over time", _WIDTH, rows * (height + 52), parts)


def terms_svg(analysis: Analysis, count: int = 20) -> str:
    """The top terms by frequency, beside the top terms by TF-IDF."""
    common = analysis.terms[:count]
    distinctive = sorted(analysis.terms, key=lambda term: -term.tf_idf)[:count]
    parts = [
        *_bars(0, "By frequency", [(term.term, term.frequency) for term in common], 0),
        *_bars(_WIDTH // 2, "By TF-IDF", [(term.term, term.tf_idf) for term in distinctive], 1),
    ]
    return svg.figure("The top terms", _WIDTH, 34 + len(common) * _ROW, parts)


def _bars(left: int, title: str, bars: Sequence[tuple[str, float]], decimals: int) -> list[str]:
    start = left + 16 + max(svg.text_width(svg.short(label), 13) for label, _ in bars)
    scale = (left + _WIDTH / 2 - 66 - start) / (bars[0][1] or 1)
    parts = [svg.text(start, 10, title, 13, font_weight="bold")]
    for index, (label, value) in enumerate(bars):
        y, length = 38 + index * _ROW, value * scale
        parts += [
            svg.text(start - 8, y, svg.short(label), 13, "end"),
            svg.element("rect", x=start, y=y - 7, width=length, height=14, fill=svg.colour(0)),
            svg.text(start + length + 5, y, f"{value:,.{decimals}f}", 11, fill=svg.MUTED),
        ]
    return parts


def _ticks(highest: int) -> range:
    """Round numbers from 0 to just past `highest`, in five steps at most."""
    step = next(m * 10**e for e in range(19) for m in (1, 2, 5) if m * 10**e * 5 >= highest)
    return range(0, max(highest, 1) + step, step)
