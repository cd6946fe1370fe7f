"""Small plots as SVG text, for any page.

They have no script and no style sheet, so they pass a strict content security policy. They fill
the width of their container, and take its text color and its `--accent`. All text is escaped.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from html import escape

Point = tuple[float, float]
Range = tuple[float, float]

_WIDTH, _HEIGHT = 480, 260
_LEFT, _RIGHT, _TOP, _BOTTOM = 48, 464, 28, 218
_ACCENT = "var(--accent, #a8480f)"
_PENS = ((_ACCENT, "none"), ("currentColor", "none"), (_ACCENT, "5 4"), ("currentColor", "2 4"))


@dataclass(frozen=True)
class _Axis:
    ticks: list[float]
    start: float
    end: float

    @classmethod
    def over(cls, values: Iterable[float], start: float, end: float) -> "_Axis":
        """From a round number to a round number, in whole steps if all values are whole."""
        known = list(values) or [0]
        low, high = min(known), max(known)
        rough = (high - low or 1) / 5
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(power * n for n in (1, 2, 5, 10) if power * n >= rough)
        if all(isinstance(value, int) for value in known):
            step = max(step, 1)
        first = math.floor(round(low / step, 6))
        last = max(math.ceil(round(high / step, 6)), first + 1)
        return cls([n * step for n in range(first, last + 1)], start, end)

    def at(self, value: float) -> float:
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return round(self.start + share * (self.end - self.start), 1)


def bar_plot(bars: Sequence[tuple[str, float | None]], *, title: str, y_label: str = "") -> str:
    """Upright bars from zero, each with its label and value. None leaves a gap."""
    y = _Axis.over([0, *(value for _, value in bars if value is not None)], _BOTTOM, _TOP)
    room = (_RIGHT - _LEFT) / max(len(bars), 1)
    widest = max((len(label) for label, _ in bars), default=1)
    every = math.ceil((widest * 6.5 + 8) / room)
    marks = []
    for index, (label, value) in enumerate(bars):
        middle = round(_LEFT + room * (index + 0.5), 1)
        if value is not None:
            top, bottom = sorted((y.at(value), y.at(0)))
            marks.append(
                f'<rect x="{middle - room * 0.36:.1f}" y="{top}" width="{room * 0.72:.1f}" '
                f'height="{bottom - top:.1f}" fill="{_ACCENT}">'
                f"<title>{escape(label)}: {_number(value)}</title></rect>"
            )
        if (len(bars) - 1 - index) % every == 0:
            marks.append(_text(middle, _BOTTOM + 18, label))
    return _figure(title, y, y_label, marks)


def row_plot(rows: Sequence[tuple[str, float]], *, title: str, unit: str = "") -> str:
    """Level bars for values from zero up, each under its label, which may be long."""
    most = max((value for _, value in rows), default=0) or 1
    marks = [_text(0, 13, unit, "start")]
    for index, (label, value) in enumerate(rows):
        y = 42 + 32 * index
        marks += [
            _text(0, y, label, "start"),
            _text(_WIDTH, y, _number(value), "end"),
            f'<path d="M0 {y + 10}H{_WIDTH}" stroke="currentColor" stroke-opacity="0.14"/>',
            f'<rect y="{y + 6}" width="{_WIDTH * value / most:.1f}" height="8" fill="{_ACCENT}"/>',
        ]
    return _svg(title, 30 + 32 * len(rows), marks)


def line_plot(
    lines: Mapping[str, Sequence[Point]],
    *,
    title: str,
    x_label: str = "",
    y_label: str = "",
    y_range: Range | None = None,
) -> str:
    """Up to four lines by name, with a legend if there are several."""
    points = [point for line in lines.values() for point in line]
    x, y = _axes(points, None, y_range)
    marks = _x_labels(x, x_label)
    edge = float(_RIGHT)
    for (name, line), (color, dashes) in zip(lines.items(), _PENS[: len(lines)], strict=True):
        pen = f'fill="none" stroke="{color}" stroke-width="2" stroke-dasharray="{dashes}"'
        path = " ".join(f"{x.at(across)},{y.at(up)}" for across, up in line)
        marks.append(f'<polyline points="{path}" {pen}/>')
        marks += _dots(line, x, y, color) if len(line) <= 40 else []
        if len(lines) > 1:
            marks.append(_text(edge, 13, name, "end"))
            edge -= len(name) * 7 + 22
            marks.append(f'<path d="M{edge} 9h16" {pen}/>')
            edge -= 12
    return _figure(title, y, y_label, marks)


def scatter_plot(
    points: Sequence[Point],
    *,
    title: str,
    x_label: str = "",
    y_label: str = "",
    same_scale: Range | None = None,
) -> str:
    """With `same_scale` both axes span that range, and the line of agreement is drawn."""
    x, y = _axes(points, same_scale, same_scale)
    marks = _x_labels(x, x_label)
    if same_scale:
        low, high = same_scale
        marks.append(
            f'<path d="M{x.at(low)} {y.at(low)}L{x.at(high)} {y.at(high)}" '
            'stroke="currentColor" stroke-opacity="0.5" stroke-dasharray="4 4"/>'
        )
    marks += ['<g fill-opacity="0.55">', *_dots(points, x, y, _ACCENT), "</g>"]
    return _figure(title, y, y_label, marks)


def _axes(points: Sequence[Point], across: Range | None, up: Range | None) -> tuple[_Axis, _Axis]:
    return (
        _Axis.over([*(across or ()), *(x for x, _ in points)], _LEFT, _RIGHT),
        _Axis.over([*(up or ()), *(y for _, y in points)], _BOTTOM, _TOP),
    )


def _dots(points: Iterable[Point], x: _Axis, y: _Axis, color: str) -> list[str]:
    return [f'<circle cx="{x.at(a)}" cy="{y.at(b)}" r="2.5" fill="{color}"/>' for a, b in points]


def _x_labels(x: _Axis, label: str) -> list[str]:
    ticks = [_text(x.at(tick), _BOTTOM + 18, _number(tick)) for tick in x.ticks]
    return [*ticks, _text((_LEFT + _RIGHT) / 2, _HEIGHT - 5, label)]


def _figure(title: str, y: _Axis, y_label: str, marks: list[str]) -> str:
    grid = [
        f'<path d="M{_LEFT} {y.at(tick)}H{_RIGHT}" stroke="currentColor" stroke-opacity="0.14"/>'
        + _text(_LEFT - 8, y.at(tick) + 4, _number(tick), "end")
        for tick in y.ticks
    ]
    return _svg(title, _HEIGHT, [_text(0, 13, y_label, "start"), *grid, *marks])


def _svg(title: str, height: int, marks: list[str]) -> str:
    return (
        f'<svg class="plot" viewBox="0 0 {_WIDTH} {height}" width="100%" font-size="13" '
        f'role="img" aria-label="{escape(title)}">{"".join(marks)}</svg>'
    )


def _text(x: float, y: float, text: str, anchor: str = "middle") -> str:
    return (
        f'<text x="{x}" y="{y}" text-anchor="{anchor}" fill="currentColor" fill-opacity="0.75">'
        f"{escape(text)}</text>"
    )


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{round(value, 6):.3g}"
