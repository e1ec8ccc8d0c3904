"""The controls beside the biplot. Each is there only while it has an effect."""

from functools import partial

import streamlit as st

from pca_dashboard.figures.biplot import Look
from pca_dashboard.figures.scores import MOST_ARROWS, MOST_LABELS
from pca_dashboard.topics import biplot, solution
from pca_dashboard.ui import supplementary_controls
from pca_dashboard.ui.view import View
from pca_dashboard.ui.widgets import Binding

# As entries of menus. No column's name begins with a space.
CLUSTERS, BY_NAME = " clusters", " by name"
MOST_COMPONENTS, MOST_OFFERED = 50, 2000


def choose_look(view: View) -> None:
    result, look = view.study.result, biplot.look(view.study)
    is_rotated = bool(solution.shown(view.study).rotation)
    _choose_axes(view, look)
    if result.has_rows:
        _choose_colour(view)
    if not look.pairs:
        _choose_arrows(view, look)
    if result.has_rows:
        view.pick("outlines", shown=look.outlines)
        _choose_labels(view, look)
    if biplot.can_have_paths(view.study):
        view.toggle("paths", biplot.has_paths(view.study))
    with st.popover(view.t("More"), icon=":material/tune:", width="stretch"):
        if result.has_rows:
            view.pick("shape", ["", *_columns(view)])
            if biplot.has_groups(view.study):
                view.toggle("centres")
            if look.arrows and not (look.pairs or is_rotated):
                view.pick("scaling", shown=look.scaling, widget=st.radio)
        if not is_rotated:
            _choose_flips(view)
        supplementary_controls.choose_variables(view)


def offer_labels(view: View, rows: tuple[int, ...]) -> None:
    names = view.study.result.labels[list(rows[:MOST_LABELS])].astype(str).tolist()
    st.button(view.t("Label the selected rows"), key="label selected", on_click=partial(view.change, row_names=names))


def _choose_axes(view: View, look: Look) -> None:
    t, result = view.t, view.study.result
    components = solution.shown(view.study)
    names, shown = components.codes[:MOST_COMPONENTS].tolist(), components.codes[list(look.axes)].tolist()
    others = [name for name in names if name not in shown[:2]]

    def arrange(kind: str) -> None:
        view.change(pairs=biplot.USUAL_PAIRS if kind == "pairs" else 0, depth=others[0] if kind == "space" else "")

    if result.has_rows and others:
        kind = "pairs" if look.pairs else "space" if len(shown) == 3 else "plane"
        kinds = {"plane": t("2-D"), "space": t("3-D"), "pairs": t("Pairs")}
        Binding("arrangement", kind, arrange).switch(t("View"), kinds, width="stretch", label_visibility="collapsed")
    if look.pairs:
        view.pick("pairs", range(biplot.USUAL_PAIRS, min(biplot.MOST_PAIRS, len(names)) + 1), len(shown))
    elif len(names) > 1:
        with st.container(horizontal=True, wrap=False, gap="xsmall"):
            view.pick("across", {name: components.heading(name) for name in names}, shown[0])
            view.pick("up", {name: components.heading(name) for name in names if name != shown[0]}, shown[1])
        if len(shown) == 3:
            view.pick("depth", others, shown[2])


def _columns(view: View) -> list[str]:
    """Annotations come first, or thousands of variables would leave them no place."""
    data = view.study.result.observations
    return [*data.table.columns.difference(data.variables, sort=False), *data.variables][:MOST_OFFERED]


def _choose_colour(view: View) -> None:
    def store(name: str) -> None:
        view.change(colour=None if name == CLUSTERS else name, by_clusters=name == CLUSTERS)

    chosen, group = view.study.of(biplot.Options), view.study.result.observations.group
    colour = CLUSTERS if chosen.by_clusters else group if chosen.colour is None else chosen.colour
    offered = {"": "—", CLUSTERS: view.label("by_clusters")} | {name: name for name in _columns(view)}
    view.bind("colour", colour, store).pick(view.label("colour"), offered)


def _choose_arrows(view: View, look: Look) -> None:
    t, result = view.t, view.study.result
    total = len(result.variables)

    def store(count: int | str) -> None:
        if count == BY_NAME:
            view.change(arrow_names=[result.loadings.iloc[:, look.axes[0]].abs().idxmax()])
        else:
            view.change(arrows=count, arrow_names=())

    shown = BY_NAME if isinstance(look.arrows, tuple) else min(look.arrows or 0, total)
    counts = {5, 10, MOST_ARROWS, biplot.MOST_ARROWS, 0 if shown == BY_NAME else int(shown)}
    offered: dict[int | str, str] = {0: t("None")} if result.has_rows else {}
    offered |= {count: t("The strongest {count}", count=count) for count in sorted(counts) if 0 < count < total}
    offered |= {total: t("All")} if total <= biplot.MOST_ARROWS else {}
    view.bind("arrows", shown, store).pick(view.label("arrows"), offered | {BY_NAME: t("Choose by name…")})
    if shown == BY_NAME:
        _choose_names(view, "arrow_names", result.variables.tolist(), biplot.MOST_ARROWS)


def _choose_labels(view: View, look: Look) -> None:
    labels = view.study.result.labels

    def store(rule: str) -> None:
        view.change(**({"row_names": [str(labels[0])]} if rule == BY_NAME else {"row_labels": rule, "row_names": ()}))

    shown = BY_NAME if isinstance(look.labels, tuple) else look.labels
    offered = view.values("row_labels") | {BY_NAME: view.t("Choose by name…")}
    view.bind("row_labels", shown, store).pick(view.label("row_labels"), offered)
    if shown == BY_NAME:
        _choose_names(view, "row_names", labels[: MOST_OFFERED + 1].astype(str).tolist(), MOST_LABELS)


def _choose_names(view: View, choice: str, names: list[str], most: int) -> None:
    """A list that is too long to offer whole also takes typed names."""
    is_cut = len(names) > MOST_OFFERED
    most = max(most, len(view.study.project[choice]))
    view.several(
        choice, names[:MOST_OFFERED], accept_new_options=is_cut, max_selections=most, label_visibility="collapsed"
    )


def _choose_flips(view: View) -> None:
    result, flipped = view.study.result, view.study.settings.flipped

    def store(components: list[str]) -> None:
        others = [pair for pair in flipped if pair[0] != result.basis]
        view.change(flipped=[*others, *((result.basis, name) for name in components)])

    own = tuple(name for basis, name in flipped if basis == result.basis)
    view.bind("flipped", own, store).several(view.label("flipped"), result.components[:MOST_COMPONENTS])
