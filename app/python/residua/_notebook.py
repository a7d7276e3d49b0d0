"""A run as a notebook shows it: its chart, its verdict and its findings."""

from __future__ import annotations

import math
from html import escape
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._results import Run

COLOURS = ["#0072b2", "#d55e00", "#009e73", "#e69f00", "#cc79a7", "#56b4e9"]  # Okabe and Ito's
LEFT, RIGHT, TOP, BOTTOM = 50, 480, 10, 250


def chart_of(run: Run) -> str:
    stride = 1 + len(run.history) // 1000
    history = {k: value for k, value in enumerate(run.history.tolist()) if k % stride == 0 or k == run.iterations}
    curves = [
        (name, [(k, math.log10(value)) for k, value in points.items() if 0 < value < math.inf])
        for name, points in [(run.title, history), *run.fields.items()]
    ]
    levels = [level for _, points in curves for _, level in points] + [0, math.log10(run.tolerance)]
    low, high, last = math.floor(min(levels)), math.ceil(max(levels)), max(run.iterations, 1)

    def place(iteration: float, level: float) -> tuple[float, float]:
        return LEFT + (RIGHT - LEFT) * iteration / last, TOP + (BOTTOM - TOP) * (high - level) / (high - low)

    def text(x: float, y: float, words: str, anchor: str, colour: str = "currentColor") -> str:
        return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" fill="{colour}">{words}</text>'

    parts = [text((LEFT + RIGHT) / 2, BOTTOM + 34, "Relative residual by iteration", "middle")]
    for level in range(high, low - 1, -1 - (high - low) // 8):
        y = place(0, level)[1]
        parts.append(f'<path d="M{LEFT} {y:.1f}H{RIGHT}" stroke="currentColor" opacity="0.15"/>')
        parts.append(text(LEFT - 6, y + 4, f'10<tspan dy="-5" font-size="9">{level}</tspan>', "end"))
    step = next(first * 10**power for power in range(10) for first in (1, 2, 5) if 6 * first * 10**power >= last)
    parts += [text(place(k, 0)[0], BOTTOM + 16, f"{k:,}", "middle") for k in range(0, last + 1, step)]
    for k, (name, points) in enumerate(curves):
        colour = COLOURS[k % len(COLOURS)]
        path = " ".join("{:.1f},{:.1f}".format(*place(*point)) for point in points)
        parts.append(f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="{1 if k else 2}"/>')
        parts.append(text(RIGHT + 12, TOP + 10 + 16 * k, escape(name), "start", colour))
    return f'<svg width="660" height="290" font-size="12" role="img" aria-label="Convergence">{"".join(parts)}</svg>'


def run_html(run: Run) -> str:
    findings = "".join(
        f"<li><b>{each.severity}:</b> {escape(each.message)} {escape(each.remedy)}</li>" for each in run.findings
    )
    heading = f"<b>{escape(run.title)}: {run.verdict}</b> after {run.iterations:,} iterations."
    return f"<div><p>{heading} {escape(run.reason)} {escape(run.remedy)}</p>{chart_of(run)}<ul>{findings}</ul></div>"
