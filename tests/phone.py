"""A browser without a screen. It speaks HTTP and Streamlit's websocket, as a phone in a class does."""

import asyncio
import json
import re
import time
from urllib.parse import urlencode

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import connect

FINISHED = (ForwardMsg.FINISHED_SUCCESSFULLY, ForwardMsg.FINISHED_FRAGMENT_RUN_SUCCESSFULLY)
PATIENCE_SECONDS = 120


class Phone:
    """`widgets` holds what is on the screen, by key, and `text` what the last run wrote."""

    def __init__(self, port, host="127.0.0.1"):
        self.host, self.port, self.cookies = host, port, {}
        self.pages, self.page, self.widgets, self.text = {}, "", {}, ""
        self.ballot, self._http, self._http_turn, self._turn = "", None, asyncio.Lock(), asyncio.Lock()

    async def get(self, path, form=None):
        """Like a browser, it asks again if the server has just closed a connection that stood idle."""
        async with self._http_turn:
            try:
                return await self._get(path, form)
            except (ConnectionResetError, asyncio.IncompleteReadError):
                self._http = None
                return await self._get(path, form)

    async def _get(self, path, form):
        if self._http is None or self._http[0].at_eof():
            self._http = await asyncio.open_connection(self.host, self.port)
        reader, writer, body = *self._http, urlencode(form or {})
        headers = {"Host": f"{self.host}:{self.port}", "Accept": "text/html", "Accept-Encoding": "gzip", **self._cookie}
        lines = [f"{'POST' if form else 'GET'} {path} HTTP/1.1", *map(": ".join, headers.items())]
        writer.write("\r\n".join([*lines, f"Content-Length: {len(body)}", "", body]).encode())
        head = (await reader.readuntil(b"\r\n\r\n")).decode()
        self.cookies |= dict(re.findall(r"set-cookie: (\w+)=(\w+);", head))
        return await reader.readexactly(int(re.search(r"content-length: (\d+)", head)[1]))

    async def open(self, page="", query=""):
        await self.get(f"/{page}")
        self._socket = await connect(
            f"ws://{self.host}:{self.port}/_stcore/stream",
            subprotocols=["streamlit"],
            additional_headers=self._cookie,
            max_size=None,
            proxy=None,
            ping_interval=None,
            open_timeout=PATIENCE_SECONDS,
        )
        await self._run(page_name=page, query_string=query)

    def close(self):
        self._http[1].close()
        self._socket.transport.abort()

    def key(self, start):
        """Of the first widget whose key starts so, if there is one."""
        return next((key for key in self.widgets if key.startswith(start)), None)

    async def go(self, page):
        return await self._run(page_script_hash=self.pages[page])

    async def press(self, button, fields=None):
        """Each widget is named by the start of its key. Like all clicks, this gives the seconds that it took."""
        states = [self._state(key, string_value=text) for key, text in (fields or {}).items()]
        return await self._click(button, *states, self._state(button, trigger_value=True))

    async def pick(self, menu, choose):
        """`choose` takes the options, and gives one."""
        option = choose(self.widgets[self.key(menu)][0].options)
        return await self._click(menu, self._state(menu, string_value=option))

    async def news(self):
        return (await self.get("/class-news")).partition(b"\n")[0]

    async def hear(self):
        """What voting.js does when the news has changed. Only a page that awaits the teacher is run."""
        self.ballot = (await self.get("/class-vote")).decode()
        async with self._turn:
            fragment = self.widgets["news"][1]
        if fragment:
            await self._run(fragment_id=fragment)

    async def vote(self, answer):
        start, form = time.perf_counter(), {"vote": re.search(r'<dialog id="(\w+)', self.ballot)[1], "answer": answer}
        self.ballot = (await self.get("/class-vote", form)).decode()
        return time.perf_counter() - start

    async def hand_in(self, part, answer):
        sheet = json.loads(self.widgets[self.key("sheet")][0].json)["html"]
        question = re.findall(r'name="question" value="(.+?)"', sheet)[part]
        start = time.perf_counter()
        self.text = (await self.get("/class-homework", {"question": question, "answer": answer})).decode()
        return time.perf_counter() - start

    @property
    def _cookie(self):
        return {"Cookie": "; ".join(map("=".join, self.cookies.items()))}

    def _state(self, start, **value):
        return WidgetState(id=self.widgets[self.key(start)][0].id, **value)

    async def _click(self, start, *states):
        return await self._run(*states, fragment_id=self.widgets[self.key(start)][1])

    async def _run(self, *states, **fields):
        start = time.perf_counter()
        async with asyncio.timeout(PATIENCE_SECONDS), self._turn:
            if "page_name" not in fields:
                fields.setdefault("page_script_hash", self.pages[self.page])
            message = BackMsg(rerun_script=fields | {"widget_states": {"widgets": states}})
            await self._socket.send(message.SerializeToString())
            drawn, self.text = {}, ""
            while not self._take(ForwardMsg.FromString(await self._socket.recv()), drawn):
                pass
            fragment = fields.get("fragment_id")
            self.widgets = {key: each for key, each in self.widgets.items() if fragment and each[1] != fragment} | drawn
        return time.perf_counter() - start

    def _take(self, message, drawn):
        """Say whether the run has ended."""
        kind = message.WhichOneof("type")
        if kind == "navigation":
            self.pages = {page.url_pathname: page.page_script_hash for page in message.navigation.app_pages}
            self.page = next(name for name, code in self.pages.items() if code == message.navigation.page_script_hash)
        elif kind == "delta" and message.delta.HasField("new_element"):
            element = getattr(message.delta.new_element, message.delta.new_element.WhichOneof("type"))
            self.text += str(getattr(element, "body", ""))
            if getattr(element, "id", ""):
                drawn[element.id.split("-", 2)[-1]] = element, message.delta.fragment_id
        return kind == "script_finished" and message.script_finished in FINISHED
