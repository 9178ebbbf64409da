"""A bar chart of speed-ups, as SVG."""

import math
from html import escape

from bench.report import Row

WIDTH, LABELS, BARS, TOP, LINE = 800, 330, 410, 56, 28


def chart(rows: dict[str, Row]) -> str:
    """A bar for each named row, from level with its peer, on a logarithmic axis."""
    results = [1.0, 2.0, *(row.result for row in rows.values())]
    first, last = math.floor(math.log2(min(results))), math.ceil(math.log2(max(results)))
    bottom = TOP + LINE * len(rows)

    def x_of(result: float) -> float:
        return round(LABELS + BARS * (math.log2(result) - first) / (last - first), 1)

    shapes = [
        f'<rect width="{WIDTH}" height="{bottom + 32}" fill="#fff"/>',
        '<text x="16" y="28" font-size="15"><tspan font-weight="bold">Times as fast as the peer'
        "</tspan>, in each job's worst case. The black mark is the target.</text>",
    ]
    for power in range(first, last + 1):
        x = x_of(2**power)
        shapes.append(f'<path d="M{x} {TOP - 6}V{bottom}" stroke="#ddd"/>')
        shapes.append(f'<text x="{x}" y="{bottom + 18}" text-anchor="middle">{2**power:g}x</text>')
    for line, (name, row) in enumerate(rows.items()):
        y, color = TOP + LINE * line + 9, "#3b7dd8" if row.margin >= 0 else "#d8823b"
        goal = row.result - row.margin
        shapes += [
            f'<text x="{LABELS - 12}" y="{y + 4}" text-anchor="end">{escape(name)}</text>',
            f'<path d="M{x_of(1)} {y}H{x_of(row.result)}" stroke="{color}" stroke-width="16"/>',
            f'<path d="M{x_of(goal)} {y - 11}v22" stroke="#000" stroke-width="2"/>',
            f'<text x="{x_of(max(row.result, goal)) + 8}" y="{y + 4}">{row.result:.1f}x</text>',
        ]
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {bottom + 32}"'
        ' font-family="sans-serif" font-size="13" fill="#222">'
    )
    return "\n".join([opening, *shapes, "</svg>\n"])
