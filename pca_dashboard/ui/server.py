"""What the server does at its start, and now and then."""

import asyncio
import gc
import importlib
import warnings
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from time import monotonic

import psutil
import streamlit as st
from starlette.middleware import Middleware

from pca_core.errors import PCAWarning
from pca_dashboard.examples import teachers_files
from pca_dashboard.ui import internals, invitation
from pca_dashboard.ui.compression import Compression
from pca_dashboard.ui.entrance import Entrance, the_room
from pca_dashboard.ui.uploads import UPLOADS, UploadGate
from pca_dashboard.wording import translator

SHELL = Path(__file__).with_name("shell.py")
TIDYING_SECONDS, MOST_GARBAGE_BYTES = 10, 100_000_000
MIDDLEWARE = [Middleware(Compression), Middleware(Entrance), Middleware(UploadGate)]


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    importlib.import_module("pca_dashboard.ui.frame")
    warnings.filterwarnings("ignore", category=PCAWarning)  # the pages say the same, and a log must hold no data
    if the_room():  # or the first student to need them would hold up the whole class
        for library in ("scipy.optimize", "scipy.cluster.hierarchy", "sklearn.cluster"):
            importlib.import_module(library)
    teachers_files()
    invitation.announce()
    gc.collect()
    gc.freeze()
    gc.set_threshold(20_000)  # so that most of what a run makes has gone before the collector looks
    collector = asyncio.create_task(_tidy_up())
    yield
    collector.cancel()


async def _tidy_up() -> None:
    """A full collection of garbage stops the whole class, so it waits until there is much to gain."""
    process = psutil.Process()

    def spare_bytes() -> int:
        return int(process.memory_info().rss) - UPLOADS.held

    least = spare_bytes()
    while True:
        await asyncio.sleep(TIDYING_SECONDS)
        for session in UPLOADS.sweep(monotonic()):
            internals.close_session(session)  # its tab will carry on from its own copy of the visit
        least = min(least, spare_bytes())
        if spare_bytes() > least + MOST_GARBAGE_BYTES:
            gc.collect()
            least = spare_bytes()


def apologize(_: Exception) -> bool:
    """Show a message in place of a traceback, which Streamlit has already written to the server's log."""
    view = st.session_state.get("view")
    t = view.t if view else translator("en")
    st.error(t("Something went wrong on this page. Your data is not the cause. The server's log has the details."))
    return True
