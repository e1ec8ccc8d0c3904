import numpy as np
import pandas as pd
import pytest
from scipy import stats

from pca_dashboard.figures import layout
from pca_dashboard.figures.groups import as_colours
from pca_dashboard.figures.names import estimated_width, told_apart
from pca_dashboard.figures.outlines import outline
from pca_dashboard.figures.palette import GROUP_COLOURS, SEQUENTIAL
from pca_dashboard.figures.scores import Rows, Variables, circle, score_grid, score_plot
from pca_dashboard.figures.screen import Viewport, plotly_spec
from pca_dashboard.marks import Area, Arrows, Labels, Points, Ramp

BLUE = "#2478c8"


def marks(chart, kind):
    return [mark for mark in chart.marks if isinstance(mark, kind)]


def cycled(values, name="Arm"):
    return pd.Series(np.resize(values, 60), name=name)


@pytest.mark.parametrize("factor", [1, 1e60, 1e-60])
def test_the_points_on_screen_are_the_scores(plane, tips, t, factor):
    chart, _ = score_plot(Rows(plane * factor, cycled(["a", "b"]), outlines="data"), t, Variables(tips, BLUE))
    spec, unnamed = plotly_spec(chart, Viewport())
    drawn = np.empty(plane.shape)
    for trace in (trace for trace in spec["data"] if "customdata" in trace):
        drawn[trace["customdata"]] = np.column_stack([trace["x"], trace["y"]])
    assert (drawn == plane.to_numpy() * factor).all()
    assert unnamed == 0 and np.isfinite(spec["layout"]["xaxis"]["range"]).all()


@pytest.mark.parametrize("width", [24, 70])
def test_axes_have_equal_units_hold_everything_and_end_near_the_data(plane, tips, t, width):
    chart, _ = score_plot(Rows(plane, cycled(["a", "b"]), outlines="data"), t, Variables(tips, BLUE))
    frame = layout.framed(chart, width, 34, estimated_width)
    everything = np.vstack([mark.at for mark in chart.marks])
    across, up = (frame.high - frame.low) / frame.size
    assert across == pytest.approx(up)
    assert (frame.low < everything).all() and (everything < frame.high).all()
    assert (np.ptp(everything, axis=0) / (frame.high - frame.low) > 0.65).all()


def test_arrows_are_off_the_longest_or_named_and_keep_their_angles(plane, tips, t):
    tips = tips * np.linspace(1, 0.5, len(tips))[:, None]
    assert not marks(score_plot(Rows(plane), t, Variables(tips, BLUE, 0))[0], Arrows)
    chart, note = score_plot(Rows(plane), t, Variables(tips, BLUE, 3))
    (arrows,) = marks(chart, Arrows)
    assert arrows.names == tips.index[:3].tolist() and "3 of 9" in note
    assert np.allclose(arrows.at / arrows.at[0, 0], tips[:3] / tips.iloc[0, 0])
    chart, _ = score_plot(Rows(plane), t, Variables(tips, BLUE, ("Long variable H",)))
    assert marks(chart, Arrows)[0].names == ["Long variable H"]


def test_a_groups_colour_depends_neither_on_its_name_nor_on_the_rows_left_out(plane, t):
    def colours(names, rows):
        chart, _ = score_plot(Rows(plane.iloc[rows], as_colours(cycled(names)).iloc[rows]), t)
        return {mark.name: mark.colour for mark in marks(chart, Points)}

    every, without_first = np.arange(60), np.flatnonzero(np.arange(60) % 3)
    assert colours(["z", "a", "m"], every) == dict(zip("zam", GROUP_COLOURS, strict=False))
    assert colours(["南", "北", "东"], without_first) == {"北": GROUP_COLOURS[1], "东": GROUP_COLOURS[2]}


def test_whole_number_codes_are_groups_and_measurements_a_ramp(plane, t):
    chart, _ = score_plot(Rows(plane, as_colours(cycled([8.0, 4, 6, np.nan]))), t)
    assert list(layout.legend(chart).values()) == ["Other or blank", "4", "6", "8"]
    chart, _ = score_plot(Rows(plane, as_colours(cycled([0.5, 4, np.nan]))), t)
    blank, known = marks(chart, Points)
    assert len(blank.at) == 20 and isinstance(known.colour, Ramp)


def test_thirty_groups_stay_distinct_and_merged_ones_are_counted(plane, t):
    column = cycled([f"Treatment group {number} (week 12) of the second trial, in the north" for number in range(30)])
    chart, _ = score_plot(Rows(plane, column), t)
    assert len({(mark.colour, mark.shape) for mark in marks(chart, Points)}) == 30
    assert len(set(layout.legend(chart).values())) == 30
    chart, note = score_plot(Rows(plane, column, cycled(["f", "m"], "Sex")), t)
    assert "The 18 smallest groups of Arm" in note


def test_shape_follows_its_own_column(plane, t):
    chart, _ = score_plot(Rows(plane, cycled(["a", "b", "c"]), cycled(["f", "m"], "Sex")), t)
    keys = {mark.name: mark.shape for mark in marks(chart, Points) if mark.heading == "Sex"}
    drawn = [pair for mark in marks(chart, Points) if len(mark.at) for pair in zip(mark.ids, mark.shape, strict=True)]
    assert sorted(drawn) == [(row, keys["fm"[row % 2]]) for row in range(60)] and keys["f"] != keys["m"]


@pytest.mark.parametrize("dimensions", [2, 3])
def test_ellipses_have_the_textbook_radius(scores, dimensions):
    points, n = scores.to_numpy()[:12, :dimensions], 12
    hotelling = dimensions * (n - 1) / (n * (n - dimensions)) * stats.f.ppf(0.95, dimensions, n - dimensions)
    for kind, radius in {"data": stats.chi2.ppf(0.95, dimensions), "mean": hotelling}.items():
        around = outline(points, kind) - points.mean(axis=0)
        assert np.allclose((around @ np.linalg.inv(np.cov(points.T)) * around).sum(axis=1), radius)


def test_a_hull_keeps_the_corners_and_a_small_group_is_named(t):
    square = pd.DataFrame([[0, 0], [1, 0], [0.5, 0.4], [1, 1], [0, 1], [3, 3], [4, 3]])
    chart, note = score_plot(Rows(square, pd.Series(list("xxxxxyy")), outlines="hull"), t)
    assert sorted(marks(chart, Area)[0].at.tolist()) == [[0, 0], [0, 1], [1, 0], [1, 1]]
    assert "y has too few rows" in note


def test_labels_are_the_extremes_or_the_chosen_and_new_rows_are_named(plane, t):
    plane.iloc[7] = 30
    chart, note = score_plot(Rows(plane, labels="extremes"), t)
    assert marks(chart, Labels)[0].names[0] == "Row 7" and "10 most extreme of 60" in note
    chart, _ = score_plot(Rows(plane, labels=("Row 3",), new=plane[:1].set_axis(["Fresh"]) + 1), t)
    assert [label["text"] for label in plotly_spec(chart, Viewport())[0]["layout"]["annotations"]] == ["Fresh", "Row 3"]


def test_every_label_is_drawn_or_counted(plane, t):
    spec, unnamed = plotly_spec(score_plot(Rows(plane, labels="all"), t)[0], Viewport(340))
    assert unnamed > 0 and len(spec["layout"]["annotations"]) + unnamed == 60


def test_labels_outlines_and_titles_work_in_space(scores, t):
    chart, _ = score_plot(Rows(scores, cycled(["a", "b"]), outlines="data", labels="all"), t)
    spec, unnamed = plotly_spec(chart, Viewport())
    assert [trace["type"] for trace in spec["data"]].count("mesh3d") == 2
    labels = spec["layout"]["scene"]["annotations"]
    assert len(labels) + unnamed == 60 and len(labels) > 20
    assert all([label[axis] for axis in "xyz"] == scores.loc[label["text"]].tolist() for label in labels)


def test_a_grid_has_each_pair_once(scores, t):
    grid, _ = score_grid(Rows(scores), t)
    for panel, pair in zip(grid.panels, ([0, 1], [0, 2], [1, 2]), strict=True):
        assert [panel.x.title, panel.y.title] == scores.columns[pair].tolist()
        assert (panel.marks[0].at == scores.iloc[:, pair].to_numpy()).all()


def test_a_path_ends_in_an_arrow_at_its_last_row(plane, t):
    line, arrow, _ = score_plot(Rows(plane, paths=[np.array([5, 2, 9])]), t)[0].marks
    assert (np.vstack([line.at, arrow.at]) == plane.iloc[[5, 2, 9]].to_numpy()).all()


def test_many_rows_become_a_declared_sample_that_keeps_the_outlier(t):
    values = np.random.default_rng(0).normal(size=(50_000, 2))
    values[12_345] = 12
    chart, note = score_plot(Rows(pd.DataFrame(values)), t)
    assert 12_345 in chart.marks[0].ids and f"A sample of {len(chart.marks[0].at):,} of the 50,000 rows" in note


def test_different_names_stay_different_when_cut():
    names = [f"Gross regional product per head at {prices} prices (yuan)" for prices in ("constant", "current")]
    first, second = told_apart(names)
    assert "constant" in first and "current" in second and max(len(first), len(second)) <= 24
    random = np.random.default_rng(0)
    for _ in range(100):
        names = {
            " ".join(random.choice(["group", "A", "B", "处理组"], 9, p=[0.85, 0.05, 0.05, 0.05])) for _ in range(12)
        }
        assert len(set(told_apart(names, 16))) == len(names)


@pytest.mark.parametrize("colour", [*SEQUENTIAL, *GROUP_COLOURS])
def test_colours_stand_out_in_the_dark_theme(colour):
    def luminance(code):  # as WCAG 2 defines it
        parts = np.array(list(bytes.fromhex(code[1:]))) / 255
        return np.where(parts < 0.04045, parts / 12.92, ((parts + 0.055) / 1.055) ** 2.4) @ [0.2126, 0.7152, 0.0722]

    assert (luminance(colour) + 0.05) / (luminance("#12161c") + 0.05) > 3


def test_many_arrows_on_one_side_get_one_from_the_other(t):
    tips = pd.DataFrame([*([0.9, up / 50] for up in range(11)), [-0.7, 0], [-0.6, 0]], [*"ABCDEFGHIJK", "mpg", "rpm"])
    chart, note = circle(Variables(tips, "#000000", 10), t)
    assert chart.marks[-1].names == [*"BCDEFGHIJK", "mpg"]
    assert "mpg is drawn too" in note
