"""The project file, on screen and on the command line."""

import io
import json
import zipfile
from dataclasses import fields
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from pca_core import InputError, Preparation, Settings
from pca_core.errors import Message
from pca_core.reading.options import Options as Reading
from pca_dashboard.cli import main
from pca_dashboard.export.reports import project_bytes
from pca_dashboard.home import HOME
from pca_dashboard.project import CHOICES, archive
from tests.visitor import Visitor

ARRESTS = HOME / "data/arrests.csv"
TABLE = pd.read_csv(ARRESTS, index_col="State")
VERSION_1 = Path(__file__).with_name("version-1.pca")


def eigenvalues(table):
    return np.linalg.eigvalsh(table.cov())[::-1]


@pytest.fixture
def analyze(capsys):
    def analyze(*arguments):
        assert main(["analyze", *map(str, arguments), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return analyze


@pytest.fixture
def saved(analyze, tmp_path):
    analyze(
        ARRESTS, "--basis", "covariance", "--log", "Assault", "--regress", "Murder", "--save", tmp_path / "work.pca"
    )
    return tmp_path / "work.pca"


def with_member(path, name, content):
    members, changed = zipfile.ZipFile(path), io.BytesIO()
    with zipfile.ZipFile(changed, "w", zipfile.ZIP_DEFLATED) as target:
        for member in members.namelist():
            target.writestr(member, content(members.read(member)) if member.startswith(name) else members.read(member))
    return changed.getvalue()


def test_every_option_of_the_core_is_a_choice():
    by_name_instead = {"preparation", "excluded_rows", "blanked_cells", "deviations"}
    options = {each.name for group in (Reading, Settings, Preparation) for each in fields(group)}
    assert options - CHOICES.keys() == by_name_instead


def test_version_1_opens_whole(analyze):
    written = json.loads(zipfile.ZipFile(VERSION_1).read("project.json"))
    assert written["version"] == 1 and written["choices"].keys() <= CHOICES.keys()
    expected = TABLE.drop(index="Alaska", columns="Urban population").assign(
        Assault=lambda table: np.log(table["Assault"])
    )
    expected.loc["Texas", "Rape"] = np.nan
    expected = expected[expected["Murder"] >= 2]
    found = analyze(VERSION_1)
    assert_allclose(found["eigenvalues"], eigenvalues(expected.fillna(expected.mean())))
    assert {"rotated_loadings", "regression", "clustering", "ranking"} <= found.keys()
    visitor = Visitor("biplot").upload(VERSION_1.read_bytes(), "work.pca")
    assert not visitor.study.lapsed
    assert visitor.open_tab("New rows").tables["New rows"].index.tolist() == ["Guam"]
    assert visitor.study.data.table["Coast"].value_counts().to_dict() == {"yes": 33, "no": 17}


def test_version_1_of_a_large_files_summary_opens(analyze):
    found = analyze(VERSION_1.with_stem("version-1-summary"))
    assert (found["n_rows"], found["n_used"]) == (344, 342)
    assert_allclose(found["eigenvalues"], eigenvalues(pd.read_csv(HOME / "data/penguins.csv")[found["variables"]]))


def test_a_saved_project_gives_the_same_results_and_holds_the_original_bytes(analyze, saved):
    found = analyze(saved)
    assert_allclose(found["eigenvalues"], eigenvalues(TABLE.assign(Assault=np.log(TABLE["Assault"]))))
    assert "regression" in found
    assert ARRESTS.read_bytes() in map(zipfile.ZipFile(saved).read, zipfile.ZipFile(saved).namelist())
    assert analyze(saved, "--basis", "correlation")["basis"] == "correlation"


def test_like_makes_the_same_choices_by_name_and_lists_those_that_lapse(analyze, saved, tmp_path):
    revised = TABLE.iloc[:30, ::-1].drop(columns="Murder")
    revised.to_csv(tmp_path / "revised.csv")
    found = analyze(tmp_path / "revised.csv", "--like", saved)
    assert_allclose(found["eigenvalues"], eigenvalues(revised.assign(Assault=np.log(revised["Assault"]))))
    assert "“Response to predict: Murder”" in found["notices"][0]


def test_like_names_the_variables_that_came_and_went(analyze, saved, tmp_path):
    TABLE.rename(columns={"Rape": "Assaults"}).to_csv(tmp_path / "revised.csv")
    notices = analyze(tmp_path / "revised.csv", "--like", saved)["notices"]
    assert notices[:2] == ["New among the variables: Assaults.", "No longer among the variables: Rape."]


def test_two_rotations_are_refused(capsys):
    with pytest.raises(SystemExit):
        main(["analyze", str(HOME / "data/wine.csv"), "--varimax", "--promax"])
    assert "--promax: not allowed with argument --varimax" in capsys.readouterr().err


def test_a_share_below_all_is_not_called_100_percent():
    shares = [str(Message("{share:.1%}", share=share)) for share in (0.9994, 0.9997, 0.999999, 1 - 1e-15)]
    assert shares == ["99.9%", "99.97%", "over 99.99%", "100.0%"]


def test_like_passes_over_an_application_that_the_new_file_does_not_allow(analyze, tmp_path):
    analyze(HOME / "data/wine.csv", "--discriminate", "Cultivar", "--save", tmp_path / "wine.pca")
    pd.read_csv(HOME / "data/wine.csv").drop(columns="Cultivar").to_csv(tmp_path / "plain.csv", index=False)
    found = analyze(tmp_path / "plain.csv", "--like", tmp_path / "wine.pca")
    assert "discriminant" not in found and "No column names a group" in found["notices"][-1]
    assert main(["analyze", str(tmp_path / "plain.csv"), "--discriminate", "Cultivar"]) == 2


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_a_project_saved_on_screen_opens_for_another_visitor(lang):
    visitor = Visitor("outliers", example="states", lang=lang).click("leave out").choose("k", 3).go("biplot")
    visitor.choose("up", "PC3")
    other = Visitor("biplot").upload(project_bytes(visitor.study), "renamed.zip")
    assert other.visit.project == visitor.visit.project
    assert "Rows left out: Alaska" in other.steps and "PC1 and PC3" in other.finding


@pytest.mark.parametrize(
    ("spoil", "code"),
    [
        (lambda path: path.read_bytes()[:-40], "project_damaged"),
        (lambda path: b"", "project_damaged"),
        (lambda path: with_member(path, "files/", lambda data: data.replace(b"13.2", b"13.3")), "project_damaged"),
        (lambda path: with_member(path, "project", lambda text: b"[]"), "project_damaged"),
        (
            lambda path: with_member(path, "project", lambda text: text.replace(b'"covariance"', b"7")),
            "project_damaged",
        ),
        (lambda path: with_member(path, "project", lambda text: text.replace(b'"ddof"', b'"odd"')), "project_damaged"),
        (lambda path: with_member(path, "project", lambda text: b'{"version": 2}'), "project_too_new"),
        (lambda path: with_member(path, "files/", lambda data: data * 100), "project_too_large"),
    ],
)
def test_a_spoilt_file_is_refused_and_changes_nothing(saved, monkeypatch, spoil, code):
    monkeypatch.setattr(archive, "MAX_BYTES", 10_000)
    with pytest.raises(InputError) as refusal:
        archive.opened(io.BytesIO(spoil(saved)))
    assert refusal.value.code == code
    visitor = Visitor(example="film").upload(spoil(saved), "work.pca")
    assert str(refusal.value) in visitor.refusals[0] and "Colour film" in visitor.text
