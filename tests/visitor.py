"""One visitor of the dashboard, without a browser."""

import html
import json
import re

from streamlit.testing.v1 import AppTest

from pca_dashboard.ui.frame import page_path
from pca_dashboard.ui.server import SHELL


class Visitor:
    """Arrives by a link: `Visitor("compare", example="film", lang="zh")`."""

    def __init__(self, page="overview", **link):
        self.app = AppTest.from_file(str(SHELL), default_timeout=120)
        self.app.query_params.update({name: str(value) for name, value in link.items()})
        self.run()
        if page != "overview":
            self.go(page)

    def run(self):
        self.app.run()
        assert not self.app.exception, [error.value for error in self.app.exception]
        return self

    def go(self, page):
        self.app.switch_page(str(page_path(page)))
        return self.run()

    def widget(self, name):
        """The widget that is bound to a choice, or that has this key."""
        (widget,) = (
            element
            for element in self.app._tree
            if element.type != "tab_container" and (getattr(element, "key", None) or "").split("@")[0] == name
        )
        return widget

    def choose(self, name, value):
        self.widget(name).set_value(value)
        return self.run()

    def click(self, key):
        self.widget(key).click()
        return self.run()

    def upload(self, content, name="data.csv", key="upload"):
        return self.choose(key, (name, content.encode() if isinstance(content, str) else content, "text/csv"))

    @property
    def tabs(self):
        return [tab.label for tab in self.app.main.tabs]

    def open_tab(self, label):
        (bar,) = self.app.main.get("tab_container")
        key = bar.proto.tab_container.id.split("-", 2)[2]
        self.app.session_state[key] = label
        return self.run()

    @property
    def text(self):
        bodies = [element.proto.body for element in self.app.main.get("html")]
        return "\n".join(html.unescape(re.sub("<[^>]+>", " ", body)) for body in bodies)

    def said(self, tone):
        bodies = "".join(element.proto.body for element in self.app.main.get("html"))
        return [html.unescape(text) for text in re.findall(f'<p class="text {tone}"[^>]*>(.*?)</p>', bodies, re.S)]

    @property
    def finding(self):
        return " ".join(self.said("finding"))

    @property
    def refusals(self):
        return self.said("refusal")

    @property
    def tables(self):
        return {element.proto.alt: element.value for element in self.app.main.dataframe}

    @property
    def figures(self):
        return {element.proto.alt: json.loads(element.proto.spec) for element in self.app.main.get("plotly_chart")}
