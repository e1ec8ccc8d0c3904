from functools import partial
from typing import cast

import streamlit as st

from pca_dashboard.blocks import Text
from pca_dashboard.course import worked, working
from pca_dashboard.course.blocks import Step
from pca_dashboard.examples import EXAMPLES, first_project
from pca_dashboard.study import Builder
from pca_dashboard.ui import seat
from pca_dashboard.ui.navigation import OWN_WORKING, page_path
from pca_dashboard.ui.steps import current_step, draw_step, draw_stepper, follow_keys
from pca_dashboard.ui.teaching import column
from pca_dashboard.ui.view import current
from pca_dashboard.ui.widgets import attribute

view, t = current()


def go(name: str, number: int) -> None:
    view.place.steps[name] = number


def draw(name: str, steps: list[Step]) -> None:
    """A reader keeps the earlier steps in view. A projector has room for one."""
    number, count = current_step(view, name, len(steps)), len(steps)
    for place in range(number if view.place.presenting else 1, number + 1):
        with st.container(key=f"step {name} {place}"):
            draw_step(view, Step(f"{place}. {steps[place - 1].title}", steps[place - 1].parts))
    back = partial(go, name, number - 1) if number > 1 else None
    draw_stepper(view, number, count, back, partial(go, name, number + 1) if number < count else None)
    if number < count:
        st.button(t("Show all steps"), "everything", on_click=go, args=(name, count), type="tertiary")
    follow_keys(view, f"{name} {number}", is_revealing=not view.place.presenting and 1 < number < count)


titles = {name: t.say(EXAMPLES[name].title) for name in worked.PROBLEMS} | {OWN_WORKING: t("Your own data")}
with column():
    with st.container(horizontal=True, key="picker"):
        name = attribute(view.place, "worked").pick(t("Worked examples"), titles, label_visibility="collapsed")
        view.place.worked, problem = name, worked.PROBLEMS.get(name)
        if problem and st.button(t("Open in the Analyse pages"), "open", icon=":material/open_in_new:"):
            view.visit.move_to(first_project(name).but(basis=problem.basis, k=problem.k))
            st.switch_page(page_path("overview"))
    if problem:
        draw(name, worked.solution(name, t))
    elif seat.withholds_working():
        view.screen.draw(Text(t("These steps are hidden while a vote or homework is open."), "advice"))
    else:
        with view.refusing():
            draw(name, cast(list[Step], view.blocks(cast(Builder, working.own_data))))
