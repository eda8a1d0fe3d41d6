import time
from queue import SimpleQueue

from lecture_tools.grading import runner
from lecture_tools.grading.agent import Job
from lecture_tools.grading.sandbox import Sandbox


def test_lines_that_arrive_after_the_agent_has_ended_are_no_crash(monkeypatch):
    class Late(SimpleQueue):
        def put(self, line):
            time.sleep(0.8)
            super().put(line)

    monkeypatch.setattr(runner, "SimpleQueue", Late)
    outcome = runner.Runner(Sandbox()).run(Job({0: "pass"}, {}, {}, {}, {}, {}, {}))
    assert (outcome.started, outcome.finished, outcome.incidents) == (True, True, {})


def test_a_statement_with_too_many_processes_is_left_out_whoever_grades(monkeypatch):
    monkeypatch.setattr(runner, "PROCESSES", 3)
    nap = "[sys.executable, '-S', '-c', 'import time; time.sleep(20)']"
    code = (
        f"import subprocess, sys\n[p.wait() for p in [subprocess.Popen({nap}) for _ in 'abcd']]"
    )
    outcome = runner.Runner(Sandbox()).run(Job({0: code}, {}, {}, {}, {}, {}, {}))
    assert outcome.finished and [*map(str, outcome.incidents.values())] == [
        "too many processes"
    ]
