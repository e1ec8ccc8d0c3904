"""The parser for a matrix that is typed or pasted: as in Python, MATLAB or LaTeX, with fractions, or as a triangle."""

import re
from itertools import pairwise
from unicodedata import normalize

_LITERAL = re.compile(r"(?:\w+ *= *)?(?:[\w.]+\()?([-+\d.,;/eE\s\[\]{}&\\]+)\)?;?")
_LATEX = re.compile(r"\\(?:begin|end)\{\w+\*?\}(?:\{[lcr|]+\})?|\\(?:left|right)[(\[)\]]|\$")
_NAMED_ROW = re.compile(r"(\d+\. )?[^\W\d][^,;\t]*?((?: +[-+]?\.?\d[\d.]*\**)+)")


def matrix_rows(text: str) -> str | None:
    """The rows of such a matrix as plain delimited text, or None for any other text."""
    if re.search(r"\d[¼-¾⅐-⅞²³¹⁰-⁹]", text):  # NFKC would join these to the digit before them
        return None
    text = normalize("NFKC", text).replace("−", "-").replace("⁄", "/").replace("\r", "").strip()
    bare = re.sub(r"\\[dt]?frac ?(?:\{(\d+)\}|(\d))(?:\{(\d+)\}|(\d))", r"\1\2/\3\4", _LATEX.sub("", text)).strip()
    literal = _LITERAL.fullmatch(bare)
    rows = _literal_rows(literal[1].strip()) if literal else _named_triangle(text.split("\n"))
    return "\n".join(rows) if rows else None


def _literal_rows(text: str) -> list[str] | None:
    if re.match(r"[\[{](?!,)|[^\n]*(&|\\\\)", text):
        is_nested = re.match(r"[\[{]\s*[\[{]", text)  # NumPy wraps long rows
        rows = re.split(r"[\]}]" if is_nested else r"[\]};\n]|\\\\", text)
        return list(filter(None, ("\t".join(re.findall(r"[^\s,;&\[{]+", row)) for row in rows)))
    rows = re.split(r";\s*", text.rstrip(";"))
    if len(rows) == text.count("\n") + 1 > 1 and not any("\n" in row for row in rows):  # a semicolon ends each line
        return rows
    is_square = len(rows) > 1 and max(len(re.split(r"[\s,]+", row.strip())) for row in rows) == len(rows)
    return rows if is_square and "\n" not in text else None


def _named_triangle(lines: list[str]) -> list[str] | None:
    """A name may hold spaces and digits, as Item 1 does, so each row's numbers are counted from its end."""
    counts = [len(found[2].split()) for line in lines if (found := _NAMED_ROW.fullmatch(line.strip()))]
    steps = {after - before for before, after in pairwise(counts)}
    if len(counts) < max(len(lines), 3) or steps not in ({1}, {-1}):
        return None
    wanted = range(1, len(lines) + 1)[:: steps.pop()]
    return ["\t".join(line.strip().rsplit(None, count)) for line, count in zip(lines, wanted, strict=True)]
