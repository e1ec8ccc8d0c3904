"""Every page and tab, on every example, under both bases and in both languages."""

import re

import plotly.graph_objects as go
import pytest

from pca_dashboard.examples import EXAMPLES
from pca_dashboard.ui.navigation import ANALYSE, APPLY
from tests.visitor import Visitor

ENGLISH_PHRASE = re.compile(r"\b[a-z]{2,} [a-z]{2,} [a-z]{2,}\b")


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize("basis", ["covariance", "correlation"])
@pytest.mark.parametrize("example", EXAMPLES)
def test_it_shows_a_result_or_says_why_not(example, basis, lang):
    visitor = Visitor(example=example, basis=basis, lang=lang)
    is_matrix, lacks_variances = EXAMPLES[example].is_matrix, example == "factories"
    for page in (*ANALYSE, *APPLY):
        for tab in visitor.go(page).tabs or [None]:
            if tab:
                visitor.open_tab(tab)
            has_no_rows = is_matrix and page in ("outliers", "regression", "groups")
            has_no_variances = lacks_variances and (page == "compare" or (basis == "covariance" and page != "data"))
            assert bool(visitor.finding) != (has_no_rows or has_no_variances), (page, tab)
            assert visitor.finding or visitor.advice or visitor.refusals, (page, tab)
            assert lacks_variances or not visitor.refusals, (page, tab)
            if tab and visitor.finding and not is_matrix and not visitor.app.main.get("file_uploader"):
                is_wide = len(visitor.study.result.variables) >= visitor.study.result.n  # so no least squares
                may_be_words = page in ("data", "components", "biplot") or (is_wide and page == "regression")
                assert visitor.tables or visitor.figures or may_be_words, (page, tab)
            assert lang == "en" or not ENGLISH_PHRASE.search(visitor.text), (page, tab)
            if page in ("overview", "compare") and not lacks_variances:
                assert visitor.figures and not visitor.refusals
            if (example, lang) == ("wine", "en"):
                for figure in visitor.figures.values():
                    go.Figure(figure)  # the app skips Plotly's validation


@pytest.mark.parametrize("page", ["overview", "components", "variables", "biplot"])
def test_the_switch_changes_every_figure_and_table(page):
    one, other = Visitor(page, k=3), Visitor(page, k=3).choose("basis", "covariance")
    assert one.finding != other.finding
    for title in one.figures:
        assert one.figures[title]["data"] != other.figures[title]["data"]
    for title in one.tables:
        assert not one.tables[title].equals(other.tables[title])


def test_compare_ignores_the_switch():
    one, other = Visitor("compare"), Visitor("compare", basis="covariance")
    for tab in one.tabs:
        assert one.open_tab(tab).figures == other.open_tab(tab).figures
        assert one.text == other.text


def test_compare_offers_only_what_helps_a_correlation_matrix():
    visitor = Visitor("compare", example="factories")
    assert "The comparison needs the variances" in visitor.text
    assert "Use the correlation matrix" not in [button.label for button in visitor.app.main.button]
