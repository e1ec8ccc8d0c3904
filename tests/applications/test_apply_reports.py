import json

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest

import pca_core as pca
from pca_dashboard.blocks import Figure, Lines, Table, Text, flattened
from pca_dashboard.export.chapters import builders
from pca_dashboard.figures.screen import Viewport, plotly_spec
from pca_dashboard.topics import clustering, discriminant, ranking, regression
from pca_dashboard.wording import translator
from tests.visitor import study_of

t = translator("en")


def chapter(topic, study):
    return [
        block
        for build in builders(topic.TOPIC, study.but(added=[topic.TOPIC.code]), ".html")
        for block in build(study, t)
    ]


def said(blocks):
    return " ".join(block.text for block in blocks if isinstance(block, Text))


def titled(blocks, title, kind=Table):
    return next(block for block in flattened(blocks) if isinstance(block, kind) and block.title == title)


def awkward_tables(noise):
    groups = ["<b>a", "<b>a", "b", "b", "b", None]
    yield noise(6, 30).assign(g=groups)
    yield noise(6, 1).assign(x1=lambda table: 2 * table["x0"], x2=lambda table: -table["x0"], g=groups)
    yield pd.DataFrame({"x0": [1, 2, 2, 4, 5, None], "<b>x": [0, 0, 0, 0, 1, 0], "x2": [1, 3, 3, 2, 9, 4], "g": groups})
    yield (noise(66, 3) * [1e-9, 1, 1e12]).assign(g=np.arange(66) % 11 * 1.0).set_axis(["<b>row"] * 66)


def test_every_chapter_copes_with_awkward_tables(noise, basis):
    choices = {"reverse": ["x2"], "response": "x0", "known_groups": "g", "method": "ward", "missing": "mean"}
    for table in awkward_tables(noise):
        study = study_of(table, basis=basis, **choices)
        for topic in (ranking, regression, discriminant, clustering):
            blocks = list(flattened(chapter(topic, study)))
            assert blocks[0].tone == "finding"
            assert "With the matrix set to" in blocks[1].text
            assert "nan" not in said(blocks)
            for block in blocks:
                if isinstance(block, Figure):
                    assert "<b>" not in json.dumps(
                        json.loads(go.Figure(plotly_spec(block.drawing, Viewport())[0]).to_json())
                    )
                elif isinstance(block, Table):
                    assert block.frame.columns.is_unique and block.cells()


def test_the_other_basis_goes_unmentioned_where_it_is_impossible():
    assert "basis" not in said(chapter(ranking, study_of("factories")))
    assert "With the matrix set to Covariance" in said(chapter(ranking, study_of("film")))


def test_the_printed_equation_predicts_the_fitted_values(longley):
    study = study_of(longley, k=6, log=["GNP"], response="Employed")
    line = titled(regression.equation(study, t), "The regression equation", Lines).lines[0]
    constant, *terms = line.removeprefix("Employed = ").replace("−", "-").replace(" -", " +\u00a0-").split(" +\u00a0")
    row = {**longley.iloc[0], "ln(GNP)": np.log(longley.at[0, "GNP"])}
    pairs = (term.replace("-\u00a0", "-").split("\u00a0") for term in terms)
    value = float(constant) + sum(float(slope) * row[name] for slope, name in pairs)
    assert value == pytest.approx(pca.regress(study.analysis, response="Employed").fitted[0], abs=0.02)


def test_each_row_lies_in_the_region_of_its_predicted_group(wine):
    study = study_of(wine, k=2, known_groups="Cultivar")
    model = pca.discriminate(study.analysis, groups="Cultivar")
    (figure,) = discriminant.regions(study, t)
    for group, area in zip("ABC", figure.drawing.marks, strict=False):
        x, y = np.vstack([area.at, area.at[0]]).T
        sides = np.diff(x) * (model.scores[["PC2"]].to_numpy() - y[:-1]) - np.diff(y) * (
            model.scores[["PC1"]].to_numpy() - x[:-1]
        )
        assert (sides >= 0).all(axis=1).tolist() == (model.predicted == group).tolist()


def test_tied_rows_are_listed_by_name():
    table = pd.DataFrame({"a": [3, 1, 3, 2], "b": [5, 1, 5, 4]}, ["z", "last", "y", "third"])
    blocks = chapter(ranking, study_of(table))
    assert blocks[0].text == "Of 4 rows, y and z rank first and last last."
    assert titled(blocks, "Ranked table").frame["Rank"].to_dict() == {"y": 1, "z": 1, "third": 3, "last": 4}
    assert titled(blocks, "Ranked table").frame.index[0] == "y"


def test_cluster_colours_name_each_row_in_use():
    study = study_of("penguins", clusters=3, method="ward")
    colours, analysis = clustering.cluster_colours(study, t), study.analysis
    assert colours.index.equals(analysis.result.labels)
    assert colours.tolist() == [f"Cluster {label}" for label in pca.cluster(analysis, clusters=3, method="ward").labels]
