"""Runs wait for one another, but not for a long one."""

from threading import Event, Thread

from pca_dashboard.ui import turns


def second_run(queue):
    started = Event()
    Thread(target=queue.take()(started.set), daemon=True).start()
    return started


def test_a_run_waits_for_the_one_before_it(monkeypatch):
    monkeypatch.setattr(turns, "LONGEST_SECONDS", 60)
    queue = turns.Turns()
    with queue.take():
        started = second_run(queue)
        assert not started.wait(0.05)
    assert started.wait(30)


def test_a_long_run_holds_nobody_up():
    queue = turns.Turns()
    with queue.take():
        assert second_run(queue).wait(30)
