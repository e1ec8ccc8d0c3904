"""The core's own options as choices. The core knows no labels and no flags, so they are added here."""

import csv
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from pca_core import Preparation, Settings
from pca_core.errors import Message
from pca_core.reading.meaning.values import BELOW_LIMIT
from pca_core.reading.options import Options as Reading
from pca_dashboard.project.choices import Flag, about, declare, with_commas


def line_range(text: str) -> tuple[int, int]:
    first, last = text.split("-")
    return int(first), int(last)


def missing_codes(text: str) -> list[Any]:
    """Parse text such as 99,refused,age=999. A column's name may hold a comma if its entry is in double quotes."""
    codes = []
    for entry in next(csv.reader([text.replace("，", ",").replace("−", "-")], skipinitialspace=True), []):
        name, _, word = (part.strip() for part in entry.rpartition("="))
        code: str | float = word
        with suppress(ValueError):
            code = float(word) if word[-1:].isdigit() else word
        codes += [(name, code) if name else code] if word else []
    return codes


def spelled_codes(codes: Iterable[Any]) -> str:
    pairs = (code if isinstance(code, tuple) else (code,) for code in codes)
    return with_commas(["=".join(part if isinstance(part, str) else f"{part:.15g}" for part in pair) for pair in pairs])


def scales(text: str) -> list[Any]:
    """Parse text such as q1,q2:low=1,high=2. With nothing after the colon, the columns stay text."""
    columns, _, answers = text.rpartition(":")
    scale = missing_codes(answers)
    if not columns or not all(isinstance(pair, tuple) and isinstance(pair[1], float) for pair in scale):
        raise ValueError(text)
    return [(name.strip(), scale) for name in next(csv.reader([columns], skipinitialspace=True))]


def _spelled_scales(scales: Any) -> str:
    return f"{with_commas([name for name, scale in scales if not scale])}:"


declare(
    Reading,
    sheet=about(
        Message("Sheet"), Flag("--sheet", "repeat it to stack several", action="append", metavar="NAME"), is_step=True
    ),
    encoding=about(Message("Encoding"), Flag("--encoding", "of a text file, such as gbk"), is_step=True),
    separator=about(
        Message("Separator"),
        Flag("--separator", "one character; \\t for a tab", type=lambda text: text.replace("\\t", "\t")),
        values={",": Message("comma"), ";": Message("semicolon"), "\t": Message("tab"), " ": Message("spaces")},
        is_step=True,
    ),
    decimal=about(
        Message("Decimal mark"), Flag("--decimal", "the decimal mark", choices=(".", ","), metavar=".|,"), is_step=True
    ),
    header=about(
        Message("Header rows"), Flag("--header", "the number of header rows; 0 for none", metavar="ROWS"), is_step=True
    ),
    rows=about(
        Message("First and last line"),
        Flag(
            "--rows",
            "lines of the file, header included",
            type=line_range,
            spell=lambda ends: "-".join(map(str, ends)),
            metavar="FIRST-LAST",
        ),
        is_step=True,
    ),
    transpose=about(Message("Transposed"), Flag("--transpose", "the rows are variables"), is_step=True),
    pivot=about(
        Message("Pivoted"),
        Flag("--pivot", "the columns of a long table, with one key or more", metavar="KEYS,VARIABLES,VALUES"),
        is_step=True,
    ),
    missing_codes=about(
        Message("Missing codes"),
        Flag(
            "--missing-codes",
            "values that mean missing, in all columns or in one",
            type=missing_codes,
            spell=spelled_codes,
            metavar="99,A=-1",
        ),
        is_step=True,
    ),
    scales=about(
        Message("Rating scales"),
        Flag(
            "--scale",
            "numbers for the words of a rating scale",
            action="extend",
            type=scales,
            spell=_spelled_scales,
            metavar="A,B:WORD=1,WORD=2",
        ),
        is_step=True,
    ),
    below_limit=about(
        Message("Below the detection limit"),
        Flag("--below-limit", "what a cell such as <0.5 becomes; half by default"),
        values={name: label for name, (_, label) in BELOW_LIMIT.items()},
        is_step=True,
    ),
    all_rows=about(
        Message("Keep totals and notes"), Flag("--all-rows", "keep rows that look like totals"), is_step=True
    ),
    skip_hidden=about(
        Message("Leave out what is hidden"), Flag("--skip-hidden", "leave out hidden rows and columns"), is_step=True
    ),
    kind=about(
        Message("The file holds"),
        Flag("--kind", "what the file holds", choices=("observations", "matrix")),
        values={"observations": Message("Observations"), "matrix": Message("A matrix")},
    ),
)

declare(
    Settings,
    basis=about(
        Message("Matrix analysed"),
        Flag("--basis", "correlation by default"),
        values={"covariance": Message("Covariance"), "correlation": Message("Correlation")},
    ),
    k=about(
        Message("Components kept"),
        Flag("--components", "how many to keep; by default, enough for the threshold", metavar="K"),
    ),
    threshold=about(Message("Cumulative threshold"), Flag("--threshold", "cumulative share, 0.85 by default")),
    retention=about(
        Message("Rule for the number of components"),
        Flag("--retention", "the rule for the number of components; cumulative by default"),
        values={
            "cumulative": Message("Cumulative threshold"),
            "average": Message("Eigenvalue above average"),
            "parallel": Message("Parallel analysis"),
        },
    ),
    ddof=about(
        Message("Divisor of variances"),
        Flag("--ddof", "the divisor is n minus this", choices=(1, 0)),
        values={1: Message("n − 1"), 0: Message("n")},
        is_step=True,
    ),
    unit_variance=about(Message("Scale the scores to variance 1, as SPSS does")),
    flipped=about(Message("Flip the sign of")),
)

declare(
    Preparation,
    variables=about(
        Message("Variables"),
        Flag("--variables", "the columns to analyse", metavar="A,B,C"),
        names="numbers",
        is_step=True,
    ),
    label=about(
        Message("Row label"), Flag("--label", "the column that names the rows", metavar="COLUMN"), names="columns"
    ),
    group=about(Message("Group"), names="columns"),
    time=about(Message("Time"), Flag("--time", "the column of years or dates", metavar="COLUMN"), names="columns"),
    reverse=about(
        Message("Reversed"),
        Flag("--reverse", "variables to negate, such as reversed items", metavar="A,B"),
        Flag("--smaller-is-better", "as --reverse, and it implies --rank", metavar="A,B", opens="ranking"),
        names="numbers",
        is_step=True,
    ),
    missing=about(
        Message("A missing cell"),
        Flag("--missing", "drop rows with gaps (the default), or fill the gaps"),
        values={
            "drop": Message("Leave the row out"),
            "mean": Message("Fill with the mean"),
            "iterative": Message("Estimate by iterative PCA"),
        },
        is_step=True,
    ),
    log=about(
        Message("Take the logarithm of"),
        Flag("--log", "variables to take the logarithm of", metavar="A,B"),
        names="numbers",
        is_step=True,
    ),
    row_transform=about(
        Message("Each row"),
        Flag("--row-transform", "give all rows one total, take centred log-ratios, or standardize each row"),
        values={
            "sum": Message("Scaled to the same total"),
            "clr": Message("Centred log-ratios (CLR)"),
            "snv": Message("Standardized (SNV)"),
        },
        is_step=True,
    ),
    log_all=about(
        Message("Logarithm of all variables"),
        Flag("--log-all", "one logarithm for every variable"),
        values={"ln": Message("Base e"), "log2": Message("Base 2"), "log10": Message("Base 10")},
        is_step=True,
    ),
    top=about(
        Message("Variables of largest variance"),
        Flag("--top", "keep the variables of largest variance", metavar="N"),
        is_step=True,
    ),
    pareto=about(Message("Pareto scaling"), Flag("--pareto", "Pareto scaling, under covariance"), is_step=True),
    row_filter=about(Message("Keep only some rows, by"), names="cells", is_step=True),
    n=about(Message("Sample size"), Flag("--n", "the sample size behind a matrix"), is_step=True),
)
