"""A lecture: students join, and then vote, answer homework and move among pages and examples.

It runs as a part of `python -m benchmarks`, or at another size as `python -m benchmarks.lecture --students 50`.
"""

import argparse
import asyncio
import itertools
import random
import re
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import psutil

from pca_dashboard.classroom.room import Room
from pca_dashboard.course.exercises import exercise
from pca_dashboard.ui.compression import FOLDER
from pca_dashboard.wording import translator
from tests.live import serving
from tests.phone import Phone

EXERCISE, TRIES = "two-variables", 10
QUESTIONS = exercise(EXERCISE, 1, translator("en")).questions
SCRIPTS = [max(FOLDER.glob(f"js/{name}.*"), key=lambda file: file.stat().st_size) for name in ("index", "PlotlyChart")]
CLICKS = ("vote", "answer", "page", "example")


class Lecture:
    def __init__(self, port, seed, students, joining, seconds, every):
        self.port, self.seed, self.students = port, seed, students
        self.joining, self.seconds, self.every = joining, seconds, every
        self.times, self.answers = defaultdict(list), []
        self.voters, self.votes_lost, self.asked_at = set(), 0, None

    async def play(self, secret):
        teacher = Phone(self.port)
        await teacher.get(f"/?teacher={secret}")
        await teacher.open("practice")
        self.end = time.perf_counter() + self.joining + self.seconds
        await asyncio.gather(self.teach(teacher), *map(self.attend, range(self.students)))

    async def teach(self, teacher):
        """Each vote lasts for four of the students' clicks, and is followed by a pause of two."""
        await asyncio.sleep(self.joining)
        while time.perf_counter() + 4 * self.every < self.end:
            self.voters, self.asked_at = set(), time.perf_counter()
            await teacher.press("ask")
            while time.perf_counter() < self.asked_at + 4 * self.every:
                await asyncio.sleep(0.7)
                counted = len(self.voters)
                await teacher.hear()
            self.votes_lost += max(0, counted - int(re.search(r'class="count">(\d+)', teacher.text)[1]))
            await teacher.press("reveal")
            await asyncio.sleep(self.every)
            await teacher.press("end")
            await asyncio.sleep(self.every)

    async def attend(self, number):
        draw, phone = random.Random(f"{self.seed} {number}"), Phone(self.port)
        await asyncio.sleep(draw.uniform(0, self.joining))
        start = time.perf_counter()
        for script in SCRIPTS:
            await phone.get(f"/static/js/{script.name}")
        await phone.open("homework")
        await phone.press("start", {"student name": f"Student {number}", "student number": str(number)})
        self.times["join"].append(time.perf_counter() - start)
        await asyncio.gather(self.listen(phone), self.click(phone, number, draw))
        phone.close()

    async def listen(self, phone):
        known = await phone.news()
        while time.perf_counter() < self.end:
            await asyncio.sleep(2)
            news = await phone.news()
            if news != known:
                known = news
                await phone.hear()
                if news.endswith(b"False"):
                    self.times["jump to a vote"].append(time.perf_counter() - self.asked_at)

    async def click(self, phone, number, draw):
        left = list(itertools.product(range(TRIES), range(len(QUESTIONS))))
        due = time.perf_counter() + self.every
        while due < self.end:
            await asyncio.sleep(due - time.perf_counter())
            due = time.perf_counter() + self.every
            if 'name="answer"' in phone.ballot and number not in self.voters:
                self.times["vote"].append(await phone.vote(f"{draw.randint(1, 9)}, 1"))
                if "Counted" in phone.ballot:
                    self.voters.add(number)
            elif phone.page == "homework" and left and draw.random() < 0.7:
                await self.answer(phone, number, *left.pop(0))
            elif phone.key("source@") and draw.random() < 0.35:
                self.times["example"].append(await phone.pick("source@", draw.choice))
            else:
                page = "homework" if draw.random() < 0.2 else draw.choice(list(phone.pages))
                self.times["page"].append(await phone.go(page))

    async def answer(self, phone, number, attempt, part):
        """Each answer is wrong and new, and so must be recorded as a try."""
        typed = ", ".join([f"-{attempt + 5}"] * len(QUESTIONS[part].answer))
        self.times["answer"].append(await phone.hand_in(part, typed))
        self.answers.append((str(number), part, typed))


def lecture(seed, students=300, joining=30.0, seconds=120.0, every=5.0):
    """300 students join within 30 s, and then vote, answer and move about every 5 s"""
    with tempfile.TemporaryDirectory() as folder:
        room = Room(Path(folder) / "class.sqlite")
        room.gradebook.open("Week 1", [EXERCISE], TRIES)
        with serving("--records", room.records.path) as server:
            played, process = Lecture(server.port, seed, students, joining, seconds, every), psutil.Process(server.pid)
            before = sum(process.cpu_times()[:2])
            asyncio.run(played.play(room.secret))
            busy, memory = (sum(process.cpu_times()[:2]) - before) / (joining + seconds), process.memory_info().rss
            if "Traceback" in server.log.read_text():
                raise RuntimeError(f"A page failed, so its time means nothing:\n{server.log.read_text()}")
        # The server has been killed, so only what reached the file counts.
        numbers = {student.id: student.number for student in room.roster.students()}
        kept = [(numbers[one.student], one.part, one.typed) for one in room.gradebook.answers(*room.gradebook.homework)]
    lost = (Counter(played.answers) - Counter(kept)).total()
    times = {"all clicks": [each for kind in CLICKS for each in played.times[kind]], **played.times}
    yield "What", "Count", "Median (ms)", "95% within (ms)", "Slowest (ms)"
    for kind, seconds_taken in times.items():
        if seconds_taken:
            yield (
                kind,
                len(seconds_taken),
                *(round(1000 * each) for each in np.percentile(seconds_taken, [50, 95, 100])),
            )
    yield "Answers lost", "Votes lost", "Server busy (cores)", "Memory (MB)"
    yield lost, played.votes_lost, busy, round(memory / 1e6)
    if lost or played.votes_lost:
        raise RuntimeError("Answers or votes were lost.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, argument_default=argparse.SUPPRESS)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument("--students", type=int)
    for name in ("joining", "seconds", "every"):
        parser.add_argument(f"--{name}", type=float, metavar="SECONDS")
    for row in lecture(**vars(parser.parse_args())):
        print(*row, sep=" | ")
