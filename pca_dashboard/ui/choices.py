"""A visitor's choices, kept apart from the widgets so that they outlive a change of page or of language."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import streamlit as st


class Choices:
    """The choices within one `scope`: a set of data, or "" for the whole visit.

    `names` maps the English names of an example to those now shown. Choices are stored in English, so that they
    still apply after the language has changed.
    """

    def __init__(self, scope: str = "", names: Mapping[str, str] | None = None) -> None:
        self.scope, self.names, self.state = scope, names or {}, st.session_state
        self.stored: dict[tuple[str, str], Any] = self.state.setdefault("choices", {})

    def get(self, name: str, default: Any = None) -> Any:
        return _renamed(self.stored[self.scope, name], self.names) if (self.scope, name) in self.stored else default

    def set(self, name: str, value: Any) -> None:
        self.stored[self.scope, name] = _renamed(value, {shown: english for english, shown in self.names.items()})

    def key(self, name: str) -> str:
        """Of the choice's widget."""
        return f"{name}@{self.scope}" if self.scope else name

    def bind(self, name: str, default: Any = None) -> dict[str, Any]:
        """Arguments that tie a widget to a choice: `st.toggle(label, **choices.bind("ellipses", True))`."""
        value = self.get(name, default)
        return self._tie(name, value, typed=not isinstance(value, bool | list | tuple))

    def pick(
        self,
        label: str,
        name: str,
        options: Mapping[Any, str] | Iterable[Any],
        default: Any = None,
        widget: Callable[..., Any] = st.selectbox,
        **settings: Any,
    ) -> Any:
        """One of some values, or of a mapping from values to labels; "" stands for none.

        The default is the first. Only a select box keeps users' text literal: other widgets read Markdown.
        """
        labels = options if isinstance(options, Mapping) else {value: str(value) or "—" for value in options}
        value = next(value for value in (self.get(name, default), default, *labels) if value in labels)
        tie = self._tie(name, value, typed=False)
        return widget(label, list(labels), format_func=labels.__getitem__, **tie | settings)

    def switch(self, label: str, name: str, options: Mapping[Any, str], default: Any = None, **settings: Any) -> Any:
        """`pick` as a row of buttons, for a few labels of our own."""
        return self.pick(label, name, options, default, st.segmented_control, required=True, **settings)

    def _tie(self, name: str, value: Any, *, typed: bool) -> dict[str, Any]:
        """The browser loses a value in a closed popover, or whose label has changed, so every run sends it again.

        That would wipe what is being typed, so such a field is told only of a new value, page or language.
        """
        key, state = self.key(name), self.state
        place = (self.stored.get(("", "page")), self.stored.get(("", "lang")))
        if not typed or key not in state or state[key] != value or self.stored.get(("drawn", key)) != place:
            state[key], self.stored["drawn", key] = list(value) if isinstance(value, tuple) else value, place
        return {"key": key, "on_change": lambda: self.set(name, state[key])}


def _renamed(value: Any, names: Mapping[str, str]) -> Any:
    """Lists become tuples, which can be part of a cache key."""
    if isinstance(value, list | tuple):
        return tuple(_renamed(item, names) for item in value)
    return names.get(value, value) if isinstance(value, str) else value
