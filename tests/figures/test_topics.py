"""The figures of real studies: by name, on the Biplot page, on the command line and in Python."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest

import pca_core as pca
from pca_dashboard.cli.analyze import analyze
from pca_dashboard.export.figures import FIGURES, named_figure, print_of, titles_of
from pca_dashboard.figures.screen import Viewport, plotly_spec
from pca_dashboard.home import HOME
from pca_dashboard.marks import Arrows, Points
from pca_dashboard.plots import plot
from pca_dashboard.project.printing import OwnTitle
from pca_dashboard.topics import biplot, overview
from tests.visitor import Visitor, study_of

EXAMPLE_FOR = {"curves": "spectra", "control": "spectra", "trend": "regions", "associations": "genes"}
WINE = str(HOME / "data" / "wine.csv")


def points(chart):
    marks = [mark for mark in chart.marks if isinstance(mark, Points) and mark.ids is not None]
    return np.vstack([mark.at for mark in marks])[np.argsort(np.concatenate([mark.ids for mark in marks]))]


def labels(visitor):
    (figure,) = visitor.figures.values()
    return {label["text"].replace("<br>", " ") for label in figure["layout"]["annotations"]}


@pytest.mark.parametrize("name", [name for name in FIGURES if name != "new-rows"])
def test_every_named_figure_is_documented_and_drawn_by_both_back_ends(name):
    assert f"`{name}`" in (HOME / "docs/figures.md").read_text(encoding="utf-8")
    study = study_of(EXAMPLE_FOR.get(name, "states"), method="ward", rotation="varimax")
    figure = named_figure(study, name)
    assert go.Figure(plotly_spec(figure.drawing, Viewport())[0]).data
    assert print_of(figure, study.stored, "svg").data.count(b"<text") > 4


@pytest.mark.parametrize("example", ["film", "schoolboys"])
def test_a_figure_that_does_not_apply_is_refused_in_words(example):
    study, refused = study_of(example), set()
    for name in FIGURES:
        try:
            named_figure(study, name)
        except pca.InputError:
            refused.add(name)
    assert {"dendrogram", "curves", "new-rows", "rotated-loadings"} <= refused and not refused & {"scree", "circle"}


@pytest.mark.parametrize("basis", ["covariance", "correlation"])
@pytest.mark.parametrize("unit_variance", [False, True])
def test_the_score_plot_shows_the_scores_table(t, basis, unit_variance):
    study = study_of("penguins", basis=basis, k=3, unit_variance=unit_variance, across="PC3", up="PC1")
    (table,) = biplot.scores(study, t)
    assert np.allclose(points(named_figure(study, "scores").drawing), table.frame[["PC3", "PC1"]])


def test_the_default_biplot_shows_the_scores_too(t):
    study = study_of("wine", k=2)
    assert np.allclose(points(biplot.picture(study, t)[0].drawing), biplot.scores(study, t)[0].frame)


def test_wide_data_opens_with_no_arrows(t):
    (figure,) = biplot.picture(study_of(np.random.default_rng(0).normal(size=(12, 200))), t)
    assert figure.title == "Score plot" and not any(isinstance(mark, Arrows) for mark in figure.drawing.marks)


def test_a_tiny_share_is_escaped_once(t):
    figure = biplot.picture(study_of("wine", basis="covariance", up="PC3"), t)[0]
    assert figure.drawing.y.title == "PC3 (<0.1%)"
    assert plotly_spec(figure.drawing, Viewport())[0]["layout"]["yaxis"]["title"]["text"] == "PC3 (&lt;0.1%)"


def test_colours_are_the_same_in_both_languages():
    english, chinese = (named_figure(study_of("states", language), "scores").drawing for language in ("en", "zh"))
    groups = [[(mark.colour, mark.at.round(9).tolist()) for mark in chart.marks] for chart in (english, chinese)]
    assert groups[0] == groups[1] and len(groups[0]) >= 4


def test_huge_values_are_drawn_in_every_figure_of_rows():
    study = study_of(np.random.default_rng(0).normal(size=(30, 4)) * 1e60, basis="covariance", k=2)
    for name in ("biplot", "pairs", "outliers", "ranking"):
        figure = named_figure(study, name)
        traces = plotly_spec(figure.drawing, Viewport())[0]["data"]
        assert not any(np.isinf(trace[axis]).any() for trace in traces for axis in "xy")
        assert print_of(figure, study.stored, "svg").height_mm < 200


def test_a_typed_title_lapses_when_its_share_is_out_of_date():
    study = study_of("wine", own_titles=[OwnTitle("Score plot", "x", "PC1 (36.2%)", "Dim 1, 36.2%")])
    assert titles_of(named_figure(study, "scores"), study.stored).x == "Dim 1, 36.2%"
    assert titles_of(named_figure(study.other, "scores"), study.stored).x is None


def test_the_overview_tells_what_the_other_basis_gives(t):
    assert "Proline holds 99.8%" in overview.other_basis(study_of("wine"), t)[0].text
    visitor = Visitor(example="wine").press("Show this analysis")
    assert "6 components hold 85.1%" in visitor.advice
    assert {"Scree plot", "Biplot", "Loading heatmap"} <= set(visitor.figures)


def test_the_controls_choose_arrows_labels_and_views():
    visitor = Visitor("biplot", example="arrests").choose("row_labels", "none").choose("arrows", " by name")
    assert labels(visitor.choose("arrow_names", ["Murder"])) == {"Murder"}
    visitor.choose("arrows", 0).choose("row_labels", " by name").choose("row_names", ["Ohio", "Utah"])
    assert labels(visitor) == {"Ohio", "Utah"}
    assert "scene" in visitor.choose("arrangement", "space").figures["Score plot"]["layout"]
    assert "xaxis3" in visitor.choose("arrangement", "pairs").figures["Score plot"]["layout"]


def test_the_command_line_writes_a_figure_and_prints_its_note(tmp_path, capsys):
    out = tmp_path / "f.svg"
    flags = ["--width-mm", "127", "--arrow-names", "Hue,Absent", "--outlines", "hull", "--x-title", "First"]
    assert analyze([WINE, "--figure", "biplot", "--out", str(out), *flags]) == 0
    svg, note = out.read_text(encoding="utf-8"), capsys.readouterr().out
    assert 'width="360pt"' in svg and ">Hue<" in svg and ">First<" in svg and "Proline" not in svg
    assert "convex hull" in note and "Absent is not in the analysis" in note


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--figure", "pie"], "scree"),
        (["--figure", "scree", "--width-mm", "5"], "40–400"),
        (["--figure", "scores", "--colour", "Absent"], "Absent"),
        ([], "--figure"),
    ],
)
def test_a_wrong_figure_flag_is_refused(tmp_path, capsys, flags, cause):
    assert analyze([WINE, "--out", str(tmp_path / "f.pdf"), *flags]) == 2
    assert cause in capsys.readouterr().err and not list(tmp_path.iterdir())


@pytest.mark.filterwarnings("ignore::pca_core.errors.PCAWarning")
def test_python_draws_the_result_that_it_is_given():
    table = pd.read_csv(WINE).select_dtypes("number")
    settings = pca.Settings("covariance", preparation=pca.Preparation(log=("Proline",), excluded_rows=(0, 5)))
    result = pca.Analysis(table, settings).result.flipped(["PC2"])
    (trace,) = plot(result, "scores", "plotly").data
    assert np.allclose(np.column_stack([trace.x, trace.y]), result.scores(2))
    assert np.allclose(plot(result, "scores").axes[0].collections[0].get_offsets(), result.scores(2))
