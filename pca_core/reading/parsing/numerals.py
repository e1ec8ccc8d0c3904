"""What one cell is. Numbers are read as people write them: 1.234,5, 12%, $1,200, (300), .978**, １２."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pca_core.errors import Cure, Doubt, Message, Notice
from pca_core.inputs import Floats

# The kinds of cell. From LIMIT on, a cell stands for a number.
EMPTY = 0
MARK = 1  # a mark for a missing value
WORD = 2
LIMIT = 3  # below a detection limit: <0.5, ND
QUANTITY = 4  # a number that needs its column to be understood: 1.5 kg, 12%, 1/2
NUMBER = 5
CODE = 6  # a number with leading zeros, or with more digits than a float keeps

MISSING = (
    *("na", "n/a", "n.a.", "n.a", "nan", "null", "<na>", "#n/a", "#na", "missing", "\\n", "?", ":", "/", "\\", "*"),
    *("-", "--", "---", "—", "——", ".", "..", "...", "缺失", "缺", "缺测", "空", "无数据", "暂无", "(空)", "(跳过)"),
    *("unknown", "not known", "no data", "not measured", "not available", "no answer", "to predict", "unclassified"),
    *("未知", "不详", "未测", "待判", "待判别", "待判样品", "待判样本", "待定", "待预测", "待分类"),
)
_CODE = r"^(0[0-9]+|[0-9]{16,})$"
_BELOW = r"(?:<=?|≤|less than|lt|below|小于|低于) ?"
_UNDETECTED = (
    r"n[./]?d\.?|b\.?[dq]\.?l?\.?|b?l\.?o\.?[dq]\.?|bl[dq]|(?:not |non-?|un)detect(?:ed|able)?|trace|tr\.?|未检出|痕量"
    rf"|{_BELOW}(?:[a-z.]{{2,6}}|.*detection.*|.*检[出测]限)"
)
_LIMIT = (
    rf"(?i)^(?:(?:(?:{_UNDETECTED}) ?\(<?|{_BELOW})([0-9.,]+(?:e-?[0-9]+)?) ?(?:[mμun]?g/[a-z]+|pp[mb])?\)?"
    rf"|(0[.,][0-9]+)(?-i:L| ?U)|{_UNDETECTED})$"
)
_FRACTION = r"^([-+]?)(?:(\d+) )?([1-9]\d{0,2})[/⁄]([1-9]\d{0,2})$"
_CURRENCY = r"(?:(?:US|HK|R)?\p{Sc}|EUR|USD|GBP|CHF|CNY|RMB)"
_PREFIX = rf"^([-+(]?) ?{_CURRENCY} ?"
_SUFFIX = rf" ?(?:{_CURRENCY}|[%‰元]|[*†‡↑↓]+|\[\d+\]|± ?[\d.,]+ ?[a-hA-H*]*)(\)?)$"
UNIT = (
    r"(?:[kKMGcdmµμun]?(?:[gmlLs]|Wh?|V|Hz|Pa|J|mol)|[kmµμ][ANMS]|[kKMGT]B|[°º][CF]?|[℃℉]|t|ha|h|min|sec"
    r"|pp[mb]|k?cal|lbs?|oz|ft|in|mph|[br]pm|m?bar|mmHg|dB|(?:year|day|hour)s?|[吨亩人个件次台户岁天秒度]"
    r"|[千毫厘微平方立公]*[克米升斤里顷]|美元|小时|分钟?)[²³23]?(?:/[^\W\d]+[²³23]?)?"
)
_QUANTITY = r"^([-+]?[\d.,\s]*\d[万亿]*)\s?(%|[\p{L}°--万亿][\p{L}/]*[23]?)$"
# One mark before exactly three digits is a decimal mark or a thousands separator. Any other number shows which.
_EITHER = r"^[-+]?[1-9]\d{0,2}[.,]\d{3}$"
_WITH_POINT = r"^[-+]?(?:\d*|[1-9]\d{0,2}(?:[, '’]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d*)?(?:[eE][-+]?\d+)?$"
_WITH_COMMA = r"^[-+]?(?:\d*|[1-9]\d{0,2}(?:[. '’]\d{3})+)(?:,\d+)?(?:[eE][-+]?\d+)?$"


def classify(cells: pl.Series, decimal: str) -> tuple[Floats, NDArray[np.uint8]]:
    """Each cell's number, if it is one by itself, and its kind."""
    numbers = parse(cells, decimal).to_numpy()
    kinds = np.where(np.isnan(numbers), WORD, NUMBER).astype(np.uint8)
    kinds[cells.str.contains(_CODE).to_numpy()] = CODE
    kinds[cells.str.contains(r"[0-9] ?[%％]$").to_numpy() & (kinds == NUMBER)] = QUANTITY
    words = np.flatnonzero(kinds == WORD)
    plain = _plain(cells.gather(words))
    if len(maybe := plain.str.contains(r"^[-+]?[0-9.,]+ ?[^-0-9.,:]").arg_true()):
        # Any word after a decimal fraction is a unit, but 3rd, 1班 and 2 Jan are labels.
        is_sure = plain[maybe].str.contains(rf"^[-+]?[\d.,\s]*\d[万亿]* ?{UNIT}$|{_FRACTION}")
        is_sure |= plain[maybe].str.contains(_QUANTITY) & plain[maybe].str.contains(r"\d[.,]\d")
        kinds[words[maybe.filter(is_sure).to_numpy()]] = QUANTITY
    kinds[words[plain.str.contains(_LIMIT).to_numpy()]] = LIMIT
    kinds[words[plain.str.to_lowercase().is_in(MISSING).to_numpy()]] = MARK
    kinds[words[(plain == "").to_numpy()]] = EMPTY
    return numbers, kinds


def quantities(cells: pl.Series, decimal: str) -> tuple[Floats, NDArray[np.str_]]:
    """The amount and the unit in each cell. The unit is "/" for a fraction, and "" where there is no quantity."""
    plain = _plain(cells)
    sign, *parts = plain.str.extract_groups(_FRACTION).struct.unnest()
    whole, above, below = (part.cast(pl.Float64, strict=False) for part in parts)
    fractions = (whole.fill_null(0) + above / below) * (1 - 2 * (sign == "-").cast(pl.Float64))
    amounts = parse(plain.str.extract(_QUANTITY, 1), decimal).fill_null(fractions)
    units = plain.str.extract(_QUANTITY, 2).set(fractions.is_not_null(), "/").set(amounts.is_null(), "")
    return amounts.to_numpy(), units.str.head(12).to_numpy().astype(str)


def limits(cells: pl.Series, decimal: str) -> Floats:
    """The detection limit that each cell states, or NaN."""
    plain = _plain(cells)
    return parse(plain.str.extract(_LIMIT, 1).fill_null(plain.str.extract(_LIMIT, 2)), decimal).to_numpy()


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


def decimal_mark(cells: pl.Series, separator: str | None) -> tuple[str, list[Notice]]:
    """The decimal mark that the cells show, with a doubt if they leave it open and it matters."""
    bare = cells.str.strip_chars().drop_nulls()
    if len(rest := bare.str.contains(r"^-?[0-9.,]+$").not_().arg_true()):  # most cells are bare digits already
        bare.scatter(rest, _undecorated(bare.gather(rest).str.replace(rf"(\d)\s?{UNIT}$", "${1}")))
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
    other = "," if mark == "." else "."
    doubt = Doubt(
        "The file does not show what {cell} means; it was read as {value:g}.",
        code="decimal_mark",
        cell=doubtful[0],
        value=parse(doubtful.head(1), mark)[0],
        cures=[Cure(Message("Read it as {value:g}", value=parse(doubtful.head(1), other)[0]), decimal=other)],
    )
    return mark, [doubt]


def _plain(cells: pl.Series) -> pl.Series:
    """NFKC turns full-width forms and non-breaking spaces into ordinary ones. Alone, it would make 7½ into 71/2."""
    apart = cells.str.replace_all(r"(\d)(\p{No})", "${1} ${2}")
    return apart.str.normalize("NFKC").str.replace_all("[−–‐]", "-").str.strip_chars()


def _undecorated(cells: pl.Series) -> pl.Series:
    bare = _plain(cells).str.strip_chars_start("'").str.replace(_PREFIX, "${1}").str.replace(_SUFFIX, "${1}")
    bare = bare.str.replace(r"^\((.+)\)$|^(.*\d)-$|^- (.+)$", "-${1}${2}${3}")
    bare = bare.str.replace(r'^="(.*)"$', "${1}").str.replace(r"(\d)D([-+]\d+)$", "${1}e${2}")  # Excel, Fortran
    bare = bare.str.replace(r"(\d) ?[×x*] ?10(?:[ ^]([-+]?\d+)|(-\d+))$", "${1}e${2}${3}").str.replace("·", ".")
    bare = bare.str.replace(r" ?万亿$", "e12").str.replace(r" ?亿$", "e8").str.replace(r" ?万$", "e4")
    return bare.str.replace(r"^(.*\d) [abcdefnprsuz]{1,3}$", "${1}")  # Eurostat's flags, or letters of significance


def _both_ways(bare: pl.Series) -> tuple[pl.Series, pl.Series]:
    point = bare.str.replace_all("[, '’]", "").cast(pl.Float64, strict=False)
    comma = bare.str.replace_all("[. '’]", "").str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    return point.set(~bare.str.contains(_WITH_POINT), None), comma.set(~bare.str.contains(_WITH_COMMA), None)
