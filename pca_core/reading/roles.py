"""Which columns are variables, which names the rows, and which groups them."""

import re
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np
import polars as pl

from pca_core.errors import Notice
from pca_core.inputs import Floats
from pca_core.reading.columns import Columns

MOST_GROUPS = 12
_ID = re.compile(
    r"(?i:(^|[\W_])(id|code|zip|zipcode|postcode|fips)$|^id[\W_]|^(row|sample|user|subject|patient)id$)|[a-z]I[Dd]$"
    r"|(编号|序号|代码|编码|学号|工号|证号|邮编|样本号|样品号|ID)$"
)
# These also name measurements, as in NO for nitric oxide, so the values must agree.
_SERIAL = re.compile(
    r"(?i)(^|[\W_])(no|nr|num|number|n°|nº)\.?$|^(#|obs|observation|row|case|sample|subject|patient|participant"
    r"|respondent|student|individu|rownames|unnamed: 0|样本|样品|企业|学生)$"
)
_YEAR = re.compile(
    r"(?i)(^|[\W_])(year|yr|jahr|année|annee|año|ano|anno)$|^(time|time_period|period)$|^年$|年份|年度$|^时间$"
)
_DATE = re.compile(r"(?i)(^|[\W_])(date|datum|timestamp|datetime)$|日期")
_PERIOD = re.compile(r"(?i)month|day|quarter|月份?|日|季度")
_CLASS = re.compile(
    r"(?i)class|group|cluster|species|cultivar|category|type|label|target|batch|批次|类别|类型|组别|分组|品种"
)


class Aside(Enum):
    """Why a column of numbers is not a variable."""

    ID = auto()
    DATE = auto()
    CLASS = auto()
    COUNTING = auto()  # known by its values alone


@dataclass(frozen=True)
class Roles:
    """Places of columns in the grid."""

    variables: list[int]
    label: int | None
    group: int | None
    notices: list[Notice]


def assign_roles(columns: Columns) -> Roles:
    aside = _set_aside(columns)
    variables = [place for place in columns.numeric if place not in aside]
    candidates = columns.texts | {place: pl.Series(columns.body.numbers[:, place], nan_to_null=True) for place in aside}
    kinds = {place: cells.drop_nulls().n_unique() for place, cells in candidates.items()}
    height = len(columns.body.lines)
    is_few = {place: 2 <= count <= min(MOST_GROUPS, height * 2 / 3) for place, count in kinds.items()}
    labels = [place for place in kinds if kinds[place] >= 0.9 * height]
    labels += [place for place in kinds if kinds[place] > height / 2 and not is_few[place]]
    groups = [place for place in kinds if is_few[place] and aside.get(place, Aside.CLASS) is Aside.CLASS]
    groups.sort(key=lambda place: not _CLASS.fullmatch(columns.headings[place]))
    label, group = next(iter(labels), None), next(iter(groups), None)
    unused = [place for place in columns.texts if place not in (label, group)]
    return Roles(variables, label, group, _notices(columns.names, aside, unused))


def _set_aside(columns: Columns) -> dict[int, Aside]:
    numbers, first = columns.body.numbers, min(columns.names, default=0)
    has_fractions = np.asarray((np.abs(np.modf(numbers[:50])[0]) > 0).any(axis=0))
    reasons = {
        place: _reason(columns.headings[place], numbers[:, place], place == first, any(columns.headings))
        for place in columns.numeric
        if not has_fractions[place]
    }
    aside = {place: reason for place, reason in reasons.items() if reason}
    if len(columns.numeric) == 2 and not columns.texts:  # x = 1, 2, 3 beside y: nothing else could be meant
        return {place: reason for place, reason in aside.items() if reason is not Aside.COUNTING}
    return aside


def _reason(name: str, values: Floats, is_first: bool, has_header: bool) -> Aside | None:
    is_named = any(pattern.search(name) for pattern in (_ID, _SERIAL, _YEAR, _DATE, _PERIOD, _CLASS))
    if not (is_named or is_first or (len(values) >= 10 and values[0] + 9 == values[9])):
        return None
    values = values[np.isfinite(values)]
    if (values % 1 != 0).any():
        return None
    low, high, steps = values.min(), values.max(), np.diff(values)
    is_serial = bool(_SERIAL.search(name)) and (steps >= 0).all() and np.median([*steps, 1]) <= 1
    is_serial = is_serial and (low <= 1 or (steps > 0).all() or bool(_SERIAL.fullmatch(name)))
    is_key = not name or (_SERIAL.fullmatch(name) and name not in ("企业", "学生"))  # these may be counts
    is_index = is_first and has_header and is_key and len(np.unique(values)) == len(values)
    if _ID.search(name) or is_serial or is_index:
        return Aside.ID
    if (_YEAR.search(name) and 1800 <= low <= high <= 2100) or (_DATE.search(name) and low > 1800):
        return Aside.DATE
    if _PERIOD.fullmatch(name) and 1 <= low <= high <= 31:
        return Aside.DATE
    if _CLASS.fullmatch(name) and len(np.unique(values)) <= min(MOST_GROUPS, len(values) / 2):
        return Aside.CLASS
    if len(values) >= 3 and (steps == 1).all() and low in (0, 1):
        return Aside.COUNTING
    if is_first and len(values) >= 5 and 1800 <= low <= high <= 2100 and abs(steps.sum()) == len(steps) == high - low:
        return Aside.DATE
    return None


def _notices(names: dict[int, str], aside: dict[int, Aside], texts: list[int]) -> list[Notice]:
    def named(*reasons: Aside) -> list[str]:
        return [names[place] for place, reason in aside.items() if reason in reasons]

    notices = [
        Notice("Set aside as row numbers or IDs, not variables: {names}.", names=named(Aside.ID, Aside.COUNTING)),
        Notice("Set aside as years or dates, not variables: {names}.", names=named(Aside.DATE)),
        Notice("Set aside as codes for groups, not variables: {names}.", names=named(Aside.CLASS)),
        Notice("Set aside as text, not variables: {names}.", names=[names[place] for place in texts]),
    ]
    return [notice for notice in notices if notice.values["names"]]
