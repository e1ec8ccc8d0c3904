"""A teacher and students, each in a browser of their own."""

import re
import socket
import socketserver
import threading
import zipfile
from contextlib import contextmanager
from urllib.request import ProxyHandler, build_opener

import numpy as np
import openpyxl
import pytest
import segno
from playwright.sync_api import expect

from pca_dashboard.classroom.room import Room
from tests.live import relay, serving

PHONE = {"viewport": {"width": 390, "height": 780}, "has_touch": True}


def teachers_link(server):
    """The latest in the terminal, which has printed it by the time that the server answers."""
    build_opener(ProxyHandler({})).open(f"{server.url}/class-news").close()
    return re.findall(r"http\S+teacher=\w+", server.log.read_text(encoding="utf-8"))[-1]


def button(page, name):
    return page.get_by_role("button", name=name).first


def sign_in(page, number, name, code=""):
    for label, text in {"Student name": name, "Student number": number, "Your code": code}.items():
        page.get_by_label(label).fill(text)
    button(page, "Start").click()


def hand_in(page, text):
    page.get_by_label("(a)").fill(text)
    button(page, "Hand in").click()


def eigenvalues_on(page):
    """Of the matrix on the screen, found with NumPy."""
    cells = re.findall(r"-?\d+", page.locator(".st-key-course annotation").first.text_content())
    return ", ".join(f"{value:.2f}" for value in np.linalg.eigvalsh(np.array(cells, float).reshape(2, 2)))


def downloaded(page, name):
    with page.expect_download() as download:
        button(page, name).click()
    return download.value.path().open("rb")


@pytest.fixture
def records(tmp_path):
    return tmp_path / "class.sqlite"


def test_homework_from_setting_to_marks_with_a_killed_server_between(visit, records):
    with serving("--records", records) as server:
        teacher = visit(teachers_link(server))
        teacher.get_by_role("tab", name="Set homework").click()
        teacher.get_by_text("1. Two variables").click()
        teacher.get_by_label("class list").fill("001 Ann\n002 Bo")
        teacher.get_by_label("class list").blur()
        assert "2. 002 Bo" in zipfile.ZipFile(downloaded(teacher, "Worksheets and key")).read("key.html").decode()
        button(teacher, "Open the homework").click()
        expect(teacher.get_by_text("Homework 1 is open")).to_be_visible()

        student = visit(f"{server.url}/homework", **PHONE)
        sign_in(student, "202312345678", "=张三")
        student.get_by_label("(c)").fill("half typed")
        hand_in(student, "0, 0")
        expect(student.get_by_text("2 tries left")).to_be_visible()
        expect(student.get_by_label("(c)")).to_have_value("half typed")
        expect(student.get_by_text("Solution", exact=True)).to_have_count(0)
        code = re.search(r"code, (\w+):", student.get_by_text("Write down").inner_text())[1]
        hand_in(student, eigenvalues_on(student))
        expect(student.get_by_text("Saved, and right")).to_be_visible()
    student.get_by_label("(c)").press("Enter")
    expect(student.get_by_text("may not be saved")).to_be_attached()
    # That was SIGKILL. Cookies know no ports, so to the browsers the next server is the same one.
    with serving("--records", records) as server:
        student.goto(f"{server.url}/homework")
        expect(student.get_by_text("1 of 3 right")).to_be_visible()
        laptop = visit(f"{server.url}/homework")
        sign_in(laptop, "202312345678", "=张三")
        expect(laptop.get_by_text("This number is in use")).to_be_visible()
        sign_in(laptop, "202312345678", "=张三", code)
        expect(laptop.get_by_text("1 of 3 right")).to_be_visible()
        student.get_by_label("(b)").fill("1, 0")
        student.get_by_label("(b)").press("Enter")
        expect(student.get_by_text("the answer was not counted")).to_be_visible()

        teacher.goto(f"{server.url}/class?tab=marks")
        rows = list(openpyxl.load_workbook(downloaded(teacher, "Excel"))["Marks"].values)
        assert rows[1:] == [("202312345678", "=张三", 1, 1, None, None)]
        button(teacher, "Close the homework").click()
        button(teacher, "Close it").click()
        expect(teacher.get_by_text("Homework 1 has closed")).to_be_visible()
        laptop.get_by_label("(b)").fill("1, 0")
        laptop.get_by_label("(b)").press("Enter")
        expect(laptop.get_by_text("this answer was not counted")).to_be_visible()
        expect(laptop.get_by_text("Solution", exact=True)).to_have_count(3)


def test_a_vote_reaches_phones_on_any_page_and_counts_each_browser_once(visit, records):
    with serving("--records", records) as server:
        teacher = visit(teachers_link(server))
        teacher.goto(f"{server.url}/lessons?lesson=eigenvectors")
        ann, bo = visit(f"{server.url}/homework", **PHONE), visit(f"{server.url}/practice?lang=zh", **PHONE)
        expect(ann.get_by_text("No homework")).to_be_visible()
        button(teacher, "Ask the class").click()
        button(ann, re.compile(r"^A\. The sum")).click()
        button(bo, re.compile(r"^B\. .*[一-鿿]")).click()
        counts = teacher.locator("[class*=st-key-bar-] b")
        expect(counts).to_have_text(["1", "1", "0"])

        second_tab = ann.context.new_page()
        second_tab.goto(f"{server.url}/lessons?lesson=eigenvectors&step=3")
        button(second_tab, re.compile(r"^C\.")).click()
        expect(counts).to_have_text(["0", "1", "1"])
        button(second_tab, "Hide for now").click()
        expect(second_tab.get_by_text("has not shown this answer")).to_be_visible()
        expect(button(second_tab, "Reveal")).to_have_count(0)

        button(teacher, "Reveal the answer").click()
        expect(ann.get_by_text("You were right: C.")).to_be_visible()
        expect(bo.get_by_text("答案是 C")).to_be_visible()
        expect(second_tab.get_by_text("The answer is C.")).to_be_visible()
        button(teacher, "End the vote").click()
        expect(ann.get_by_role("dialog")).to_have_count(0)

        teacher.goto(f"{server.url}/practice")
        button(teacher, "Ask the class").click()
        ann.get_by_label("Your answer").fill("no idea")
        button(ann, "Vote").click()
        expect(ann.get_by_text("That could not be read")).to_be_visible()
        ann.get_by_label("Your answer").fill("λ = 9, 4")
        ann.get_by_label("Your answer").press("Enter")
        expect(ann.get_by_text("Counted: 9, 4.")).to_be_visible()
        late = ann.context.request.post(f"{server.url}/class-vote", form={"vote": "earlier", "answer": "1, 2"})
        assert "Counted: 9, 4." in late.text()
        expect(counts).to_have_text(["1"])
        assert "Traceback" not in server.log.read_text(encoding="utf-8")


class Proxy(socketserver.StreamRequestHandler):
    """It serves the dashboard under /pca/, and makes every client look local."""

    rbufsize = 0

    def handle(self):
        head = b"".join(iter(lambda: self.rfile.readline().removeprefix(b"\r\n"), b""))
        if b" /pca/" not in head.partition(b"\r\n")[0]:
            return
        head = head.replace(b" /pca/", b" /", 1).replace(b"Connection: keep-alive", b"Connection: close")
        with socket.create_connection(("127.0.0.1", self.server.target)) as upstream:
            upstream.sendall(head + b"X-Forwarded-For: 127.0.0.1\r\n\r\n")
            threading.Thread(target=relay, args=(self.connection, upstream), daemon=True).start()
            relay(upstream, self.connection)


@contextmanager
def hosted(records):
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Proxy) as proxy:
        proxy.daemon_threads = True
        proxy.socket.listen(64)
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        public = f"http://127.0.0.1:{proxy.server_address[1]}/pca"
        try:
            with serving("--records", records, "--url", public) as server:
                proxy.target = server.port
                yield server, public
        finally:
            proxy.shutdown()


def test_behind_a_proxy_only_the_link_makes_a_teacher_and_it_never_shows(visit, records):
    with hosted(records) as (server, public):
        link = teachers_link(server)
        assert "Streamlit" not in server.log.read_text(encoding="utf-8")
        assert link.startswith(f"{public}/?teacher=")
        teacher = visit(link)
        code = segno.make_qr(f"{public}/").svg_data_uri(light="white", omitsize=True)
        expect(teacher.get_by_alt_text("QR")).to_have_attribute("src", code)
        assert teacher.url.startswith(f"{public}/class")
        shown = teacher.evaluate("[location.href, document.cookie, JSON.stringify(sessionStorage)].join()")
        assert Room(records).secret not in shown + teacher.content()

        student = visit(link[:-1])
        expect(student.get_by_text("This is not the teacher's link")).to_be_visible()
        student.goto(f"{public}/class")
        expect(student.locator("header.page h1")).to_have_text("Overview")

        button(teacher, "Change the teacher's link").click()
        button(teacher, "Change it").click()
        expect(teacher.locator("header.page h1")).to_have_text("Overview")
        assert teacher.goto(link).status == 403
        teacher.goto(teachers_link(server))
        expect(teacher.locator("header.page h1")).to_have_text("Class")


def test_a_first_visit_is_under_3_mb(visit, server):
    page = visit("about:blank", **PHONE)
    wire, sizes = page.context.new_cdp_session(page), []
    wire.send("Network.enable")
    wire.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
    wire.on("Network.webSocketFrameReceived", lambda event: sizes.append(len(event["response"]["payloadData"]) * 3 / 4))
    page.goto(server.url)
    expect(page.locator(".js-plotly-plot .main-svg").first).to_be_visible()
    page.wait_for_load_state("networkidle")
    assert 1e6 < sum(sizes) < 3e6
    assert not [cookie for cookie in page.context.cookies() if cookie["name"].startswith("pca")]
