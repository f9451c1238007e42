"""Puts the figures of bench/report into a page, as a table and a chart."""
import math
import re
from xml.sax.saxutils import escape

HEAD = "| what | unit | Cohort | peer | ratio | the floor's ratio |\n| --- | --- | ---: | ---: | ---: | ---: |\n"
LEFT, TOP, ROW, OCTAVE = 210, 52, 20, 170


def number(value):
    if not value:
        return ""
    return f"{float(f'{value:.3g}'):,.0f}" if value >= 1000 else f"{value:#.3g}".rstrip(".")


def row(what, unit="", ours=None, peer=None, ratio=None, floor=None, states=()):
    cells = (what, "µs" if unit == "us" else unit, number(ours), number(peer),
             f"**{ratio:.2f}**" if ratio else "", f"{floor:.2f}" if floor else "")
    return "| " + " | ".join(cells) + " |\n"


def chart(lines):
    """Bars on a logarithmic scale, which start where Cohort and C are level."""
    ratios = [value for each in lines for value in (each["ratio"], each["floor"])]
    low, high = min(0, math.log2(min(ratios))), math.ceil(math.log2(max(ratios)))

    def x(ratio):
        return round(LEFT + OCTAVE * (math.log2(ratio) - low))

    def text(across, down, words, anchor):
        return f'<text x="{across}" y="{down}" text-anchor="{anchor}">{escape(words)}</text>'

    width, height = x(2 ** high) + 30, TOP + ROW * len(lines) + 8
    shapes = [f'<rect width="{width}" height="{height}" fill="white"/>',
              text(width // 2, 18, "Times as fast as the better C library. A dot is the row's floor.", "middle")]
    for octave in range(high + 1):
        shapes.append(f'<path d="M{x(2 ** octave)} {TOP - 6}V{height - 6}" stroke="#ccc"/>')
        shapes.append(text(x(2 ** octave), TOP - 11, f"{2 ** octave}×", "middle"))
    for index, each in enumerate(lines):
        y = TOP + ROW * index + ROW // 2
        shapes.append(text(LEFT - 8, y + 4, each["what"].strip("`"), "end"))
        shapes.append(f'<path d="M{x(1)} {y}H{x(each["ratio"])}" stroke="#3572b0" stroke-width="13"/>')
        shapes.append(f'<circle cx="{x(each["floor"])}" cy="{y}" r="3.5" fill="#d9730d"/>')
    return (f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-family="sans-serif"'
            ' font-size="12">\n' + "\n".join(shapes) + "\n</svg>\n")


def write(page, parts, charted):
    """Replaces the page's table, and writes the chart beside it."""
    table = HEAD + "".join(row(**each) for lines in parts.values() for each in lines)
    page.write_text(re.sub(r"(?m)^(\|.*\n)+", lambda _: table, page.read_text("utf-8"), count=1), "utf-8")
    page.with_suffix(".svg").write_text(chart(charted), "utf-8")
