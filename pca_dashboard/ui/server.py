"""What the server does once, and what it must never do."""

import asyncio
import gc
import importlib
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from pathlib import Path

import streamlit as st
from starlette.formparsers import MultiPartParser
from starlette.middleware import Middleware
from streamlit import config, net_util
from streamlit.runtime.state import SafeSessionState

from pca_core.inputs import MAX_BYTES
from pca_dashboard.examples import teachers_files
from pca_dashboard.ui import classroom
from pca_dashboard.ui.memory import UploadGate

SHELL = Path(__file__).with_name("shell.py")
COLLECTION_SECONDS = 10
MIDDLEWARE = [Middleware(UploadGate)]


def keep_to_this_machine() -> None:
    """Two habits of the framework that no setting turns off."""
    # To judge a websocket from an unknown origin, Streamlit would ask outside hosts for this machine's address.
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]
    # Starlette would spool any upload over 1 MB to a temporary file.
    MultiPartParser.spool_max_size = 2 * MAX_BYTES


def keep_every_click() -> None:
    """When another click is waiting, Streamlit abandons a run at its next look at the session state.

    That would drop the callback that stores a choice, or leave an upload half taken in. Drawing still ends the run.
    """
    SafeSessionState._yield_callback = property(lambda _: lambda: None, lambda *_: None)  # type: ignore[assignment]


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    importlib.import_module("pca_dashboard.ui.frame")
    teachers_files()
    # Streamlit would search all its options for the theme on every click, at a twelfth of the click's cost.
    config.get_options_for_section = cache(config.get_options_for_section)
    classroom.announce()
    gc.collect()
    gc.freeze()
    collector = asyncio.create_task(_collect_garbage())
    yield
    collector.cancel()


async def _collect_garbage() -> None:
    """Streamlit would do this after every click, at more than the click's own cost. Never doing it lets memory grow."""
    while True:
        await asyncio.sleep(COLLECTION_SECONDS)
        gc.collect()


def apologize(_: Exception) -> bool:
    """In place of a traceback, which Streamlit has already written to the server's log."""
    from pca_dashboard.ui.choices import Choices
    from pca_dashboard.wording import translator

    t = translator(Choices().get("lang", "en"))
    st.error(t("Something went wrong on this page, through no fault of your data. The server's log has the details."))
    return True
