import os
import subprocess
import sys
import time

import pytest

from aslib_mip.utils import progress

NESTED_DISPLAYS = """
import time
from aslib_mip.utils.progress import show_activity, track_progress
with show_activity("Outer"), track_progress("Inner", 2) as advance:
    advance()
    time.sleep(0.8)
print("result")
"""


@pytest.mark.parametrize(("seconds", "expected"), [(0, ""), (1, "Waiting...\n")])
def test_only_a_long_activity_is_logged(monkeypatch, capsys, seconds, expected):
    monkeypatch.setattr(progress, "_SECONDS_BEFORE_FIRST_LINE", 0.5)
    with progress.show_activity("Waiting"):
        time.sleep(seconds)
    assert capsys.readouterr().err == expected


def test_a_terminal_shows_nested_displays_and_leaves_stdout_alone():
    controller, terminal = os.openpty()
    command, environment = [sys.executable, "-c", NESTED_DISPLAYS], os.environ | {"TERM": "xterm"}
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=terminal, env=environment, text=True, check=True)
    screen = os.read(controller, 2**16).decode(errors="replace")
    os.close(controller)
    os.close(terminal)
    assert (done.stdout, "Outer" in screen, "1/2" in screen) == ("result\n", True, True)
