"""The teacher's secret, live votes, and what is withheld."""

import pytest

from pca_core import InputError
from pca_dashboard.classroom.ballot import ballot_html
from pca_dashboard.classroom.room import Room
from pca_dashboard.classroom.votes import Bar, Vote, on_question
from pca_dashboard.course.answers import Question
from pca_dashboard.course.syllabus import predictions
from pca_dashboard.wording import translator

t = translator("en")
CHOICE = Question("Which?", (1,), "", (), options=("this", "that", "neither"))
VECTOR = Question("Find u.", (0.6, 0.8), "", (), "direction")


def vote_on(question, *ballots):
    vote = Vote("units 1", lambda t: (question, None))
    for browser, typed in enumerate(ballots):
        vote.cast(str(browser), typed, t)
    return vote


def test_the_secret_outlasts_a_restart_until_it_is_renewed(room, tmp_path):
    secret = room.secret
    assert Room(room.records.path).is_secret(secret)
    assert not any(map(room.is_secret, ["", "密", secret[:-1], Room(tmp_path / "other.sqlite").secret]))
    room.renew_secret()
    assert not room.is_secret(secret) and not Room(room.records.path).is_secret(secret)


def test_a_browser_has_one_vote_and_cannot_change_it_after_the_answer():
    vote = vote_on(CHOICE, "A", "A", "C")
    vote.cast("0", "B", t)
    assert vote.bars(t) == [Bar("A", 1), Bar("B", 1), Bar("C", 1)]
    vote.reveal()
    with pytest.raises(InputError, match="closed"):
        vote.cast("1", "B", t)
    assert vote.bars(t) == [Bar("A", 1), Bar("B", 1, True), Bar("C", 1)]


def test_typed_answers_give_nothing_away_until_they_are_pooled():
    vote = vote_on(VECTOR, "3, 4", "(3, 4)", "(3,4)/5", "-0.6 -0.8", "1, 0", "0, 1", "-1, 0")
    assert not vote.ballot("0").right
    assert not any(bar.is_right for bar in vote.bars(t))
    assert [bar.count for bar in vote.bars(t)] == [2, 1, 1, 1, 1, 1]
    vote.reveal()
    assert vote.bars(t)[:2] == [Bar("0.6, 0.8", 2, True), Bar("3, 4", 2)]


def test_a_verdict_waits_for_the_teacher(room):
    assert room.withholds_verdict("units 1")
    room.reveal("units 1")
    assert not room.withholds_verdict("units 1") and room.withholds_verdict("units 2")
    room.share("predictions", True)
    room.open_vote(vote_on(CHOICE))
    assert room.withholds_verdict("units 1") and not room.withholds_verdict("units 2")


def test_shared_solutions_exclude_open_homework_and_an_open_vote(room):
    assert room.withholds_solutions("scores")
    room.share("solutions", True)
    assert not Room(room.records.path).withholds_solutions()
    room.gradebook.open("Week 1", ["loadings"], 3)
    assert [room.withholds_solutions(name) for name in ("scores", "loadings", None)] == [False, True, True]
    room.gradebook.close(room.gradebook.homework[0])
    assert not room.withholds_solutions()
    room.open_vote(vote_on(VECTOR))
    assert room.withholds_solutions("scores")


def test_phones_hear_of_each_change_but_not_of_each_ballot(room):
    heard = [room.news]
    for _ in range(2):
        room.open_vote(vote_on(CHOICE))
        heard.append(room.news)
        room.vote.cast("0", "A", t)
        heard.append(room.news)
        room.reveal("units 1")
        heard.append(room.news)
    assert (len({news.partition("\n")[0] for news in heard}), len(set(heard))) == (5, 7)


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_ballot_shows_no_markup_and_no_key_before_its_time(language):
    t = translator(language)
    for name, prediction in predictions(t).items():
        assert not set("$*\\`_") & set(prediction.question + "".join(prediction.options)), name
    vote = on_question(1, "two-variables", 0)
    vote.cast("ann", "9, 4", t)
    assert "9" not in ballot_html(vote, "bo", t).partition("</h4>")[2].replace(vote.id, "")
    assert "<b>" not in ballot_html(vote, "bo", t, typed='"><b>', refusal="<b>")
    vote.reveal()
    assert "9, 4" in ballot_html(vote, "bo", t)
