"""The visit of this browser tab. The tab keeps a copy, from which a new session carries on: see tab.js."""

from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from uuid import uuid4

import streamlit as st

from pca_dashboard.ui import internals, link, room
from pca_dashboard.ui.navigation import is_about_data
from pca_dashboard.ui.visit import Place, Visit
from pca_dashboard.wording import LANGUAGES

_SCRIPT = st.components.v2.component(
    "pca_tab", js="".join(Path(__file__).with_name(name).read_text(encoding="utf-8") for name in ("room.js", "tab.js"))
)


@dataclass
class Tab:
    """A session is `asking` until the tab has sent its copy. If the page would be wrong without it, it is `waiting`."""

    visit: Visit
    arrival: dict[str, str]
    waiting: bool
    asking: bool = True
    page: str = ""
    runs: int = 0
    session: str = field(default_factory=lambda: uuid4().hex)

    def arrive(self, page: str) -> None:
        if not self.page:
            link.follow(self.arrival, self.visit, page)
            self.visit.shelf, self.visit.past = [], []
        self.page = page

    def keep(self, key: str, *, measures_room: bool = False) -> str:
        """Hand the browser its copy and its link, and return the copy. A dialog runs alone, so it does this too."""
        self.runs += 1
        copy, has_figures = self.visit.to_json(), measures_room and is_about_data(self.page, self.visit.place.worked)
        data = {"session": self.session, "run": self.runs, "asking": self.asking, "waiting": self.waiting}
        data |= {"visit": copy, "link": link.link_to(self.visit, self.page), "room": has_figures and room.assumed()}
        carry_on, resize = partial(self._carry_on, key), partial(room.remember, key)
        _SCRIPT(key=key, data=data, on_found_change=carry_on, on_room_change=resize)
        if not self.waiting:
            self.visit.track_files(internals.session_id())
        return copy

    def _carry_on(self, key: str) -> None:
        found = st.session_state[key].found
        if not (self.asking and isinstance(found, dict)):
            return
        self.asking = self.waiting = False
        visit = Visit.from_json(str(found.get("visit")))
        if visit and visit.place.lang in LANGUAGES:
            self.visit = visit
            if found.get("opened"):
                link.follow(self.arrival, visit, self.page)


def current_tab() -> Tab:
    if "this tab" not in st.session_state:
        arrival = st.query_params.to_dict()
        usual = "zh" if (st.context.locale or "").lower().startswith("zh") else "en"
        place = Place(arrival["lang"] if arrival.get("lang") in LANGUAGES else usual)
        waiting = link.is_for_own_data(arrival) or internals.browser_shows_widgets()
        st.session_state["this tab"] = Tab(Visit(place=place), arrival, waiting)
    tab: Tab = st.session_state["this tab"]
    return tab
