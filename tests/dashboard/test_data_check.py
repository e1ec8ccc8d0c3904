"""The data check, and doubts with their buttons and flags."""

import json
import re
import shlex

import numpy as np
import pandas as pd
import pytest

from pca_dashboard.cli import main
from pca_dashboard.topics.columns import matching
from tests.visitor import Visitor

RNG = np.random.default_rng(0)
ITEMS = pd.DataFrame(RNG.integers(1, 6, (30, 4)), columns=["q1", "q2", "q3", "q4"])
SURVEY = ITEMS.mask(np.eye(30, 4, dtype=bool), 99).assign(sex=[1, 2] * 15, lat=RNG.random(30), lon=RNG.random(30))
WORDS = ["Never", "Rarely", "Sometimes", "Often", "Always"]


def grid(visitor, name="columns"):
    return next(each for each in visitor.app.main.dataframe if f"-{name}@" in each.proto.id)


def edit(visitor, edits, name="columns"):
    """AppTest cannot type into a grid, so this sends what the browser would."""
    states = visitor.app._tree.get_widget_states()
    state = json.dumps({"edited_rows": edits, "added_rows": [], "deleted_rows": []})
    states.widgets.add(id=grid(visitor, name).proto.id, string_value=state)
    visitor.app._run(states)
    assert not visitor.app.exception
    return visitor


def press(visitor, label, place=0):
    [button for button in visitor.app.button if re.sub("[\\\\\u2060]", "", button.label) == label][place].click()
    return visitor.run()


def test_each_doubt_is_cured_or_dismissed_alone_and_stays_so():
    visitor = Visitor().upload(SURVEY.to_csv(index=False))
    assert len(visitor.said("warning")) == 3
    press(press(visitor, "Make it a variable"), "Make them variables")
    assert visitor.study.result.variables.tolist() == list(SURVEY)
    assert len(visitor.said("warning")) == 1
    assert not press(visitor, "This is right").choose("lang", "zh").go("data").said("warning")
    press(visitor.choose("lang", "en").click("undo"), "Count them as missing")
    assert (visitor.study.result.n, visitor.said("warning")) == (26, [])


def test_the_check_describes_and_changes_columns():
    visitor = Visitor("data").upload(SURVEY.to_csv(index=False))
    shown = grid(visitor).value.set_index("name")
    assert shown["role"].tolist() == ["Variable"] * 4 + ["Group", "Not used", "Not used"]
    assert shown.loc["q2", ["min", "max", "mean"]].tolist() == ["1", "99", f"{SURVEY['q2'].mean():.4g}"]
    assert list(shown.loc["sex", "histogram"]) == [15, 15]
    assert list(shown.loc["lat", "histogram"]) == list(np.histogram(SURVEY["lat"], 12)[0])
    edit(
        visitor,
        {0: {"codes": "99"}, 1: {"log": True, "reverse": True}, 2: {"role": "Not used"}, 5: {"role": "Variable"}},
    )
    wanted = SURVEY[["q1", "q2", "q4", "lat"]].assign(q2=-np.log(SURVEY["q2"]))[1:]
    np.testing.assert_allclose(visitor.study.result.values, wanted)


def test_a_scale_can_be_edited_and_a_column_of_words_given_one():
    table = ITEMS.map(lambda level: WORDS[level - 1]).assign(size=["L", "S"] * 15)
    visitor = edit(Visitor("data").upload(table.to_csv(index=False)), {4: {"role": "Variable"}})
    edit(visitor, {4: {"number": 9}}, "scale 0")
    np.testing.assert_array_equal(visitor.study.result.values, ITEMS.replace(5, 9).assign(size=[1, 2] * 15))


@pytest.mark.parametrize(
    ("query", "found"),
    [("Q1", ["q1", "q10"]), ("q2..q10", ["q2", "x", "q10"]), ("401..500, x", ["x", "410.5"]), ("a..b", []), ("(", [])],
)
def test_searching_columns(query, found):
    assert matching(["q1", "q2", "x", "q10", "400", "410.5"], query) == found


def test_losing_most_rows_leads_the_page():
    gappy = SURVEY.mask(RNG.random(SURVEY.shape) < 0.25).dropna(subset=["lat", "lon"])
    visitor = Visitor().upload(gappy.to_csv(index=False))
    assert "are left out for missing cells" in visitor.said("warning")[0]
    assert press(visitor, "Fill them with the mean").study.result.n == len(gappy)


def test_a_mostly_empty_column_comes_back_only_when_asked_for():
    table = ITEMS.assign(later=ITEMS["q1"].where(ITEMS.index < 10) + RNG.random(30))
    visitor = edit(Visitor("data").upload(table.to_csv(index=False)), {0: {"role": "Not used"}})
    assert (visitor.study.result.n, visitor.study.result.variables.tolist()) == (30, ["q2", "q3", "q4"])
    assert press(visitor.click("undo"), "Use them, and lose the rows").study.result.n == 10


def test_the_flags_that_a_doubt_names_cure_it(tmp_path, capsys):
    def analyze(*flags):
        assert main(["analyze", str(tmp_path / "a.xlsx"), "--json", *flags]) == 0
        return json.loads(capsys.readouterr().out)

    with pd.ExcelWriter(tmp_path / "a.xlsx", engine="xlsxwriter") as book:
        for name in ("wave 1", "wave 2"):
            SURVEY[list(ITEMS)].to_excel(book, sheet_name=name, index=False)
    flags = [
        flag for doubt in analyze()["doubts"] for flag in shlex.split(doubt.split("[")[1].split(": ")[1].rstrip("] "))
    ]
    assert flags == ["--sheet", "wave 1", "--sheet", "wave 2", "--missing-codes", "99"]
    cured = analyze(*flags)
    assert (cured["n_used"], cured["doubts"]) == (52, [])
    assert analyze("--missing-codes", "q1=99,q2=99")["n_used"] == 28
