"""A visitor's choices, kept apart from the widgets so that they outlive a change of page or of language."""

from collections.abc import Callable, Container, Iterable, Mapping
from functools import partial
from typing import Any, TypeAlias

import streamlit as st
from streamlit.runtime.state import get_session_state

Store: TypeAlias = Callable[[Any], object]


class Choices:
    """The choices within one `scope`: a set of data, or "" for the whole visit.

    `names` maps the English names of an example to those now shown. Choices are stored in English, so that they
    still apply after the language has changed.
    """

    def __init__(self, scope: str = "", names: Mapping[str, str] | None = None) -> None:
        self.scope, self.names = scope, names or {}
        self.stored: dict[tuple[str, str], Any] = st.session_state.setdefault("choices", {})

    def get(self, name: str, default: Any = None) -> Any:
        return _renamed(self.stored[self.scope, name], self.names) if (self.scope, name) in self.stored else default

    def set(self, name: str, value: Any) -> None:
        self.stored[self.scope, name] = _renamed(value, {shown: english for english, shown in self.names.items()})

    def bind(self, name: str, default: Any = None, store: Store | None = None) -> dict[str, Any]:
        """Arguments that tie a widget to a choice: `st.toggle(label, **choices.bind("ellipses", True))`.

        A new value is set as the choice, unless it is to be handed to `store`.
        """
        return self._tie(name, self.get(name, default), store)

    def pick(
        self,
        label: str,
        name: str,
        options: Mapping[Any, str] | Iterable[Any],
        default: Any = None,
        widget: Callable[..., Any] = st.selectbox,
        store: Store | None = None,
        **settings: Any,
    ) -> Any:
        """One of some values, or of a mapping from values to labels; "" stands for none.

        The default is the first. Only a select box keeps users' text literal: other widgets read Markdown.
        """
        labels = options if isinstance(options, Mapping) else {value: str(value) or "—" for value in options}
        value = next(value for value in (self.get(name, default), default, *labels) if value in labels)
        tie = self._tie(name, value, store, labels)
        return widget(label, list(labels), format_func=labels.__getitem__, **tie, **settings)

    def switch(self, label: str, name: str, options: Mapping[Any, str], default: Any = None, **settings: Any) -> Any:
        """`pick` as a row of buttons, for a few labels of our own."""
        return self.pick(label, name, options, default, st.segmented_control, required=True, **settings)

    def _tie(self, name: str, value: Any, store: Store | None, known: Container[Any] | None = None) -> dict[str, Any]:
        """The browser is sent the value until it has sent the same one back.

        Sent only once, it would be lost in a closed popover or an abandoned run. Sent always, it would overwrite a
        click or a word that is still on its way here.
        """
        key = f"{name}@{self.scope} {self.stored.get(('', 'lang'))}" if self.scope else name
        state, value = st.session_state, list(value) if isinstance(value, tuple) else value
        if not (_came_from_browser(key) and state[key] == value):
            state[key] = value

        def on_change() -> None:
            """A click that was under way also reports widgets and labels that have since been replaced."""
            nonlocal value
            if state[key] != value and (known is None or state[key] in known):
                (store or partial(self.set, name))(value := state[key])

        return {"key": key, "on_change": on_change}


def _came_from_browser(key: str) -> bool:
    state = get_session_state()._state
    return state._get_widget_id(key) in state._new_widget_state.states


def _renamed(value: Any, names: Mapping[str, str]) -> Any:
    """Lists become tuples, which can be part of a cache key."""
    if isinstance(value, list | tuple):
        return tuple(_renamed(item, names) for item in value)
    return names.get(value, value) if isinstance(value, str) else value
