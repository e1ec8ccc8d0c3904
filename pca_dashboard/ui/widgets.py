"""Widgets that show a value which is kept elsewhere, so that it outlives a change of page, language or session."""

import re
from collections.abc import Callable, Container, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import streamlit as st

from pca_dashboard.ui.internals import came_from_browser
from pca_dashboard.wording.stems import without_stems


@dataclass(frozen=True)
class Binding:
    """A widget's `key`, the `value` that it shows, and the function that will `store` a new one."""

    key: str
    value: Any
    store: Callable[[Any], object]

    def arguments(self, known: Container[Any] | None = None) -> dict[str, Any]:
        """The keywords for a widget, as in `st.toggle(label, **binding.arguments())`.

        The browser is sent the value until it has sent the same one back. Sent only once, it would be lost in a closed
        popover or an abandoned run. Sent always, it would overwrite a click or a word that is still on its way here.
        """
        state, key, store = st.session_state, self.key, self.store
        value = list(self.value) if isinstance(self.value, tuple) else self.value
        if not (came_from_browser(key) and state[key] == value):
            state[key] = value

        def on_change() -> None:
            """A click that was under way also reports widgets and labels that have since been replaced."""
            nonlocal value
            if state[key] != value and (known is None or state[key] in known):
                value = state[key]
                store(value)

        return {"key": key, "on_change": on_change}

    def pick(
        self,
        label: str,
        options: Mapping[Any, str] | Iterable[Any],
        widget: Callable[..., Any] = st.selectbox,
        **settings: Any,
    ) -> Any:
        """One of some values, or of a mapping from values to labels; "" stands for none.

        A value that is not among them shows as the first. Only a select box keeps users' text literal.
        """
        labels = options if isinstance(options, Mapping) else {value: str(value) or "—" for value in options}
        shown = Binding(self.key, self.value if self.value in labels else next(iter(labels)), self.store)
        return widget(label, list(labels), format_func=labels.__getitem__, **shown.arguments(labels), **settings)

    def switch(self, label: str, options: Mapping[Any, str], **settings: Any) -> Any:
        """`pick` as a row of buttons, for a few labels of our own."""
        return self.pick(label, options, st.segmented_control, required=True, **settings)

    def several(self, label: str, options: Iterable[Any], **settings: Any) -> Any:
        """Any number of some values. What is already chosen stays on offer."""
        offered = list(dict.fromkeys([*options, *self.value]))
        labels = dict(zip(offered, without_stems(offered), strict=True))
        return st.multiselect(
            label,
            offered,
            **{"format_func": labels.get, "placeholder": "—", "select_all": False, **settings},
            **self.arguments(),
        )


def attribute(owner: object, name: str) -> Binding:
    return Binding(name, getattr(owner, name), lambda value: setattr(owner, name, value))


def entry(key: str, owner: dict[str, Any], name: str, default: Any = None) -> Binding:
    return Binding(key, owner.get(name, default), lambda value: owner.update({name: value}))


def literal(text: str) -> str:
    """Users' text for a label, which is read as Markdown. A word joiner breaks links, which a backslash cannot."""
    return re.sub(r"[!-/:-@\[-`{-~]", "\\\\\\g<0>\u2060", text)
