"""Which cells are numbers, as people write them: 1.234,5, 12%, $1,200, (300), .978**, １２."""

import polars as pl

from pca_core.errors import Caution, Notice

MISSING = (
    *("na", "n/a", "n.a.", "n.a", "nan", "null", "<na>", "#n/a", "#na", "missing", "\\n", "?", ":", "/", "\\", "*"),
    *("-", "--", "---", "—", "——", ".", "..", "...", "缺失", "缺", "缺测", "空", "无数据", "暂无"),
)
# Leading zeros, or more digits than a float keeps.
CODE = r"^(0\d+|\d{16,})$"

_CURRENCY = r"(?:(?:US|HK|R)?\p{Sc}|EUR|USD|GBP|CHF|CNY|RMB)"
_PREFIX = rf"^([-+(]?) ?{_CURRENCY} ?"
_SUFFIX = rf" ?(?:{_CURRENCY}|[%‰元]|\*+|± ?[\d.,]+ ?[a-hA-H*]*)(\)?)$"
UNIT = (
    r"(?:[kKMGcdmµμun]?(?:[gmlLs]|Wh?|V|Hz|Pa|J|mol)|[kmµμ][ANMS]|[kKMGT]B|[°º][CF]?|[℃℉]|t|ha|h|min|sec"
    r"|pp[mb]|k?cal|lbs?|oz|ft|in|mph|[br]pm|m?bar|mmHg|dB|(?:year|day|hour)s?|[吨亩人个件次台户岁天秒度]"
    r"|[千毫厘微平方立公]*[克米升斤里顷]|美元|小时|分钟?)[²³23]?(?:/[^\W\d]+[²³23]?)?"
)
QUANTITY = r"^([-+−]?[\d.,\s]*\d[万亿]*)\s?([\p{L}°℃℉--万亿][\p{L}/²³]*[23]?)$"  # a number and what may be its unit
# One mark before exactly three digits is a decimal mark or a thousands separator. Any other number shows which.
_EITHER = r"^[-+]?[1-9]\d{0,2}[.,]\d{3}$"
_WITH_POINT = r"^[-+]?(?:\d*|[1-9]\d{0,2}(?:[, '’]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d*)?(?:[eE][-+]?\d+)?$"
_WITH_COMMA = r"^[-+]?(?:\d*|[1-9]\d{0,2}(?:[. '’]\d{3})+)(?:,\d+)?(?:[eE][-+]?\d+)?$"


def parse(cells: pl.Series, decimal: str) -> pl.Series:
    """The finite number in each cell, or null. `decimal` settles the cells that could be read in two ways."""
    plain = cells if decimal == "." else cells.str.replace_many([",", "."], [".", ","])
    numbers = plain.cast(pl.Float64, strict=False)
    rest = numbers.is_null().arg_true()
    rest = rest.filter(cells.gather(rest).str.contains(r"^\W*(?:[A-Z]{1,3}\W*)?\d"))
    if len(rest):
        bare = _undecorated(cells.gather(rest))
        point, comma = _both_ways(bare)
        numbers = numbers.scatter(rest, point.fill_null(comma) if decimal == "." else comma.fill_null(point))
    return numbers.set(~numbers.is_finite().fill_null(True), None)


def is_missing(cells: pl.Series) -> pl.Series:
    marks = cells.filter(cells.str.len_bytes() <= 9).unique()
    return cells.is_in(marks.filter(_plain(marks).str.to_lowercase().is_in(MISSING)).to_list())


def decimal_mark(cells: pl.Series, separator: str | None) -> tuple[str, list[Notice]]:
    """The decimal mark that the cells show, with a caution if they leave it open and it matters."""
    bare = cells.clone()
    if len(rest := cells.str.contains(r"^-?[0-9.,]+$").not_().arg_true()):  # most cells need no undressing
        bare.scatter(rest, _undecorated(cells.gather(rest).str.replace(rf"(\d)\s?{UNIT}$", "${1}")))
    point, comma = _both_ways(bare)
    points, commas = (point.is_not_null() & comma.is_null()).sum(), (comma.is_not_null() & point.is_null()).sum()
    doubtful = bare.filter(bare.str.contains(_EITHER))
    if points != commas:
        mark = "." if points > commas else ","
    else:
        mark = "," if separator == ";" and doubtful.str.contains(",").any() else "."
    if mark == "." and (separator == "," or points > commas):
        doubtful = doubtful.filter(doubtful.str.contains(","))
    if doubtful.is_empty() or (points > 0) != (commas > 0):
        return mark, []
    return mark, [
        Caution(
            "The file does not settle what {cell} means; it was read as {value:g}. "
            "If that is wrong, set the decimal mark.",
            cell=doubtful[0],
            value=parse(doubtful.head(1), mark)[0],
        )
    ]


def _plain(cells: pl.Series) -> pl.Series:
    """NFKC turns full-width forms and non-breaking spaces into ordinary ones."""
    return cells.str.normalize("NFKC").str.replace_all("[−–‐]", "-").str.strip_chars()


def _undecorated(cells: pl.Series) -> pl.Series:
    bare = _plain(cells).str.strip_chars_start("'").str.replace(_PREFIX, "${1}").str.replace(_SUFFIX, "${1}")
    bare = bare.str.replace(r"^\((.+)\)$|^(.*\d)-$|^- (.+)$", "-${1}${2}${3}")
    bare = bare.str.replace(r'^="(.*)"$', "${1}").str.replace(r"(\d)D([-+]\d+)$", "${1}e${2}")  # Excel, Fortran
    bare = bare.str.replace(r" ?万亿$", "e12").str.replace(r" ?亿$", "e8").str.replace(r" ?万$", "e4")
    return bare.str.replace(r"^(.*\d) [bcdefnprsuz]{1,3}$", "${1}")  # Eurostat's flags, such as p for provisional


def _both_ways(bare: pl.Series) -> tuple[pl.Series, pl.Series]:
    point = bare.str.replace_all("[, '’]", "").cast(pl.Float64, strict=False)
    comma = bare.str.replace_all("[. '’]", "").str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    return point.set(~bare.str.contains(_WITH_POINT), None), comma.set(~bare.str.contains(_WITH_COMMA), None)
