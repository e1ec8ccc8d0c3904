"""The data check: one row for each column, where its role, logarithm, direction and missing codes are set."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from pca_core import Observations
from pca_core.errors import Message
from pca_core.preparation import with_roles
from pca_core.reading.meaning.scales import MOST_ANSWERS
from pca_core.reading.options import Options as Reading
from pca_dashboard.blocks import Text
from pca_dashboard.examples import EXAMPLES
from pca_dashboard.project.core_choices import missing_codes, spelled_codes
from pca_dashboard.project.matching import choosing
from pca_dashboard.study import Study
from pca_dashboard.topics import columns as topic
from pca_dashboard.topics.doubts import variables_in_use
from pca_dashboard.ui.view import View
from pca_dashboard.wording.stems import without_stems

MOST_LISTED = 200
ROW_PIXELS, VISIBLE_ROWS = 32, 14
KEYS = ("label", "time", "group")


def check_columns(view: View, data: Observations) -> None:
    t, names = view.t, data.table.columns.tolist()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        key = f"search@{hash((view.visit.project.source, t.language))}"
        hint = t("Search: part of a name, or a range such as q1..q20")
        query = st.text_input(hint, key=key, placeholder=hint, label_visibility="collapsed", width=380)
        names = topic.matching(names, query)
        _change_all(view, data, names)
    if not names:
        view.screen.draw(Text(t("No column matches."), "remark"))
        return
    listed = tuple(names[:MOST_LISTED])
    frame = pd.concat([_settings(view, data, listed), view.study.about_data(topic.summary, listed)], axis=1)
    column = st.column_config
    layout = {
        "name": column.TextColumn(t("Column"), disabled=True, pinned=True, width=150),
        "role": column.SelectboxColumn(t("Role"), options=list(_roles(view).values()), required=True, width=85),
        "histogram": column.BarChartColumn(t("Histogram"), y_min=0, width=78, color="gray"),
        **{
            name: column.TextColumn(label, disabled=True, alignment="right", width=width)
            for name, label, width in (
                ("min", t("Minimum"), 74),
                ("max", t("Maximum"), 76),
                ("mean", t("Mean"), 68),
                ("std", t("SD"), 68),
                ("gaps", t("Gaps"), 48),
            )
        },
        "log": column.CheckboxColumn(t("Log"), width=58, disabled=bool(view.study.settings.preparation.log_all)),
        "reverse": column.CheckboxColumn(view.label("reverse"), width=88),
        **({"codes": column.TextColumn(t("Missing codes"), width=118)} if _is_file(view) else {}),
    }
    edit = partial(_edit, view, data)
    _editor("columns", frame[list(layout)], layout, lambda row, part, value: edit([listed[row]], part, value))
    if len(names) > len(listed):
        note = t(
            "The first {shown:,} of {count:,} columns are listed. Search to see others.",
            shown=len(listed),
            count=len(names),
        )
        view.screen.draw(Text(note, "remark"))


def edit_scales(view: View, data: Observations) -> None:
    """Columns that share a scale are edited together."""
    t, uses = view.t, dict[tuple[tuple[str, float | None], ...], list[str]]()
    for name, scale in data.scales.items():
        uses.setdefault(tuple(scale.items()), []).append(name)

    def store(names: list[str], scale: Mapping[str, float | None]) -> None:
        scales = dict(view.visit.project.reading.scales) | dict.fromkeys(names, tuple(scale.items()))
        view.change(scales=list(scales.items()))

    def renumber(names: list[str], scale: dict[str, float | None], row: int, _: str, number: float | None) -> None:
        store(names, scale | {list(scale)[row]: number})

    layout = {
        "answer": st.column_config.TextColumn(t("Words of the answer"), disabled=True, width=260),
        "number": st.column_config.NumberColumn(t("Number"), width=90),
    }
    for place, (answers, names) in enumerate(uses.items()):
        view.screen.draw(Text(t("{names}", names=names)))
        frame = pd.DataFrame(answers, columns=list(layout)).astype({"number": float})
        with st.container(horizontal=True):
            _editor(f"scale {place}", frame, layout, partial(renumber, names, dict(answers)))
            st.button(t("Keep them as text"), key=f"as text@{hash(tuple(names))}", on_click=store, args=(names, {}))
    view.screen.draw(Text(t("An answer with no number counts as missing."), "remark"))


def _editor(name: str, frame: pd.DataFrame, layout: dict[str, Any], store: Callable[[int, str, Any], None]) -> None:
    """A grid whose cells show the project, and whose edits are handed to `store`.

    The grid lays its edits over whatever it is sent. It gets a new key as soon as they differ from the project, as
    after an undo, and otherwise keeps its key, and so its place in a long list.
    """
    state = st.session_state

    def differences() -> list[tuple[int, str, Any]]:
        edits = state.get(state.get(f"key of {name}", name), {}).get("edited_rows", {})
        cells = ((int(row), part, value) for row, parts in edits.items() for part, value in parts.items())
        known = frame.astype(object).where(frame.notna(), None)
        return [cell for cell in cells if cell[0] >= len(known) or known[cell[1]].iloc[cell[0]] != cell[2]]

    def on_change() -> None:
        for cell in sorted(differences(), key=lambda cell: cell[1] == "codes"):  # any later change would cancel these
            store(*cell)

    rows = hash(tuple(frame.iloc[:, 0]))
    if differences() or state.get(f"rows of {name}") != rows:
        state[f"turn of {name}"] = state.get(f"turn of {name}", 0) + 1
    state[f"key of {name}"], state[f"rows of {name}"] = f"{name}@{state[f'turn of {name}']}", rows
    st.data_editor(
        frame,
        column_config=layout,
        key=state[f"key of {name}"],
        on_change=on_change,
        hide_index=True,
        placeholder="",
        width="content",
        row_height=ROW_PIXELS,
        height=ROW_PIXELS * min(len(frame), VISIBLE_ROWS) + 38,
    )


def _roles(view: View) -> dict[str, str]:
    return {"variable": view.t("Variable"), **{key: view.label(key) for key in KEYS}, "": view.t("Not used")}


def _is_file(view: View) -> bool:
    return view.visit.project.source not in EXAMPLES


def _settings(view: View, data: Observations, names: tuple[str, ...]) -> pd.DataFrame:
    choice, labels = view.study.settings.preparation, _roles(view)
    used = with_roles(data, choice)
    roles = dict.fromkeys(variables_in_use(view.study), "variable") | {
        getattr(used, key): key for key in reversed(KEYS)
    }
    codes: dict[str, list[Any]] = {}
    for code in view.visit.project.reading.missing_codes:
        if isinstance(code, tuple):
            codes.setdefault(code[0], []).append(code[1])
    return pd.DataFrame(
        {
            "name": without_stems(names),
            "role": [labels[roles.get(name, "")] for name in names],
            "log": pd.Index(names).isin(used.variables if choice.log_all else choice.log),
            "reverse": pd.Index(names).isin(choice.reverse),
            "codes": [spelled_codes(codes.get(name, ())).replace(",", ", ") for name in names],
        }
    )


def _change_all(view: View, data: Observations, names: list[str]) -> None:
    t, roles = view.t, _roles(view)
    menu = st.popover(
        t("Change all {count:,}", count=len(names)), disabled=not names, key="change all", on_change="rerun"
    )
    if not menu.open:
        return
    numbers, is_all = set(data.numeric), len(names) == len(data.table.columns)
    # IDs and dates are numbers too, but only a search can mean them.
    chosen = list(data.variables) if is_all else [name for name in names if name in numbers]
    edit = partial(_edit, view, data, chosen)
    with menu:
        with st.container(horizontal=True):
            st.button(t("Use"), "use all", on_click=edit, args=("role", roles["variable"]))
            st.button(t("Use only these"), "use only", on_click=partial(view.change, **choosing(chosen, data)))
            st.button(t("Leave out"), "leave all", on_click=edit, args=("role", roles[""]))
        with st.container(horizontal=True):
            st.button(t("Take the logarithm"), "log all", on_click=edit, args=("log", True))
            st.button(t("No logarithm"), "log none", on_click=edit, args=("log", False))
        with st.container(horizontal=True):
            st.button(t("Reverse"), "reverse all", on_click=edit, args=("reverse", True))
            st.button(t("Do not reverse"), "reverse none", on_click=edit, args=("reverse", False))
        if _is_file(view):
            with (
                st.form("codes", clear_on_submit=True, border=False),
                st.container(horizontal=True, vertical_alignment="bottom"),
            ):
                st.text_input(t("Missing codes"), key="typed codes", placeholder="99, -999", width=180)
                st.form_submit_button(
                    t("Declare"), key="declare", on_click=_declare, args=(view, None if is_all else names)
                )


def _declare(view: View, names: list[str] | None, text: str | None = None) -> None:
    """Replace the codes of some columns, or those that hold for all."""
    codes = missing_codes(st.session_state["typed codes"] if text is None else text)
    wanted: set[str | None] = {*names} if names else {None}
    declared = (view.visit.draft or view.visit.project).reading or Reading()
    kept = [code for code in declared.missing_codes if (code[0] if isinstance(code, tuple) else None) not in wanted]
    plain = [code for code in codes if not isinstance(code, tuple)]
    view.change(
        missing_codes=[*kept, *(codes if names is None else ((name, code) for name in names for code in plain))]
    )


def _latest(view: View) -> Study:
    """One paste into the grid is several edits, and each builds on the last."""
    return Study(view.visit.project, view.t, view.visit.find)


def _edit(view: View, data: Observations, names: list[str], part: str, value: Any) -> None:
    project = _latest(view).project
    if part == "codes":
        _declare(view, names, value or "")
    elif part == "role":
        _assign(view, data, names, {label: role for role, label in _roles(view).items()}[value])
    else:
        numbers = set(data.numeric).intersection(names)
        chosen = numbers.union(project[part]) if value else set(project[part]) - numbers
        view.change(**{part: [name for name in data.numeric if name in chosen]})


def _assign(view: View, data: Observations, names: list[str], role: str) -> None:
    study, named = _latest(view), set(names)
    used = with_roles(data, study.settings.preparation)
    changes: dict[str, Any] = {key: "" for key in KEYS if getattr(used, key) in named}
    if role in KEYS:
        view.change(**changes | {role: names[0]})
    elif role == "variable" and not named.issubset(data.numeric):
        _give_scale(view, data, names[0], changes)
    else:
        wanted = named.union(variables_in_use(study)) if role else set(variables_in_use(study)) - named
        supplementary = [name for name in study.project.selection.supplementary if name not in named]
        variables = choosing((name for name in data.numeric if name in wanted), data)
        view.change(**changes, **variables, supplementary=supplementary)


def _give_scale(view: View, data: Observations, name: str, changes: dict[str, Any]) -> None:
    """A column of words can be a variable once its words have numbers, which the user may then edit."""
    answers = sorted(data.table[name].dropna().unique())
    if len(answers) > MOST_ANSWERS or not _is_file(view):
        view.visit.news = [Message("{name} holds text, so it cannot be a variable.", name=name)]
        return
    scales = dict(view.visit.project.reading.scales) | {
        name: tuple(zip(answers, range(1, MOST_ANSWERS + 1), strict=False))
    }
    chosen = view.study.project["variables"]
    view.change(**changes, scales=list(scales.items()), variables=chosen and (*chosen, name))
    view.place.tabs["data"] = "scales"
