"""One HTML file with interactive figures, which needs no network and prints well."""

from collections.abc import Sequence
from html import escape
from pathlib import Path

import plotly.io
from plotly.offline import get_plotlyjs

from pca_dashboard.blocks import Block, Chapter, Figure, SideBySide, Table, Text
from pca_dashboard.export.terminal import printable
from pca_dashboard.figures.layout import unnamed_note
from pca_dashboard.figures.screen import Viewport, on_white, plotly_spec, toolbar
from pca_dashboard.markup import STYLE, markup
from pca_dashboard.wording import Translator

MOST_ROWS, MOST_COLUMNS = 1000, 16
WHOLE, HALF = Viewport(940, 420), Viewport(455, 360)
NO_NETWORK = (
    "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval'; style-src 'unsafe-inline'; img-src data: blob:"
)


def html_bytes(title: str, chapters: Sequence[Chapter], t: Translator) -> bytes:
    style = STYLE + Path(__file__).with_name("webpage.css").read_text(encoding="utf-8")
    contents = " · ".join(
        f'<a href="#c{number}">{escape(chapter.title)}</a>' for number, chapter in enumerate(chapters)
    )
    sections = "\n".join(_section(number, chapter, t) for number, chapter in enumerate(chapters))
    return (
        f'<!doctype html><html lang="{t.language}"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<meta http-equiv="Content-Security-Policy" content="{NO_NETWORK}">'
        f"<title>{escape(printable(title))}</title><style>{style}</style><script>{get_plotlyjs()}</script></head>\n"
        f"<body><header>{escape(printable(title))}</header><nav>{contents}</nav>\n{sections}</body></html>"
    ).encode()


def _section(number: int, chapter: Chapter, t: Translator) -> str:
    blocks = "".join(_block(block, t) for block in chapter.blocks)
    return f'<section id="c{number}"><h1>{escape(chapter.title)}</h1>{blocks}</section>'


def _block(block: Block, t: Translator, viewport: Viewport = WHOLE) -> str:
    match block:
        case SideBySide():
            return f'<div class="pair">{_block(block.left, t, HALF)}{_block(block.right, t, HALF)}</div>'
        case Table():
            table = block.cut(MOST_ROWS, MOST_COLUMNS, t, t("The Excel report has more of this table."))
            return _titled("table", table.title, _table(table), table.note)
        case Figure():
            return _figure(block, t, viewport)
    return f"<div>{markup(block)}</div>"


def _titled(kind: str, title: str, body: str, note: str) -> str:
    return f'<div class="{kind}"><h2 class="block-title">{escape(title)}</h2>{body}{markup(Text(note, "remark"))}</div>'


def _table(table: Table) -> str:
    kinds = [' class="number"' if number else "" for number in table.numeric]
    bold = table.bold_cells

    def row(number: int, cells: list[str]) -> str:
        tag = "td" if number else "th"
        texts = (
            f"<strong>{escape(cell)}</strong>" if (number, place) in bold else escape(cell)
            for place, cell in enumerate(cells)
        )
        return (
            "<tr>" + "".join(f"<{tag}{kind}>{text}</{tag}>" for kind, text in zip(kinds, texts, strict=True)) + "</tr>"
        )

    header, *rows = (row(number, cells) for number, cells in enumerate(table.cells()))
    return f'<div class="scroll"><table><thead>{header}</thead>{"".join(rows)}</table></div>'


def _figure(figure: Figure, t: Translator, viewport: Viewport) -> str:
    spec, unnamed = plotly_spec(figure.drawing, viewport)
    height = spec["layout"]["height"]
    plot = plotly.io.to_html(
        on_white(spec), toolbar(t), include_plotlyjs=False, full_html=False, validate=False, default_height=height
    )
    return _titled("figure", figure.title, plot, t.sentences(figure.note, unnamed_note(unnamed, t)))
