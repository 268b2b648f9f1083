"""The fixture `terminal` starts a shell command in tmux, on a socket of the test's own."""

import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pytest
from conftest import BIN
from database_servers import TOOLS

PATIENCE_SECONDS = 60


class Terminal:
    def __init__(self, socket: Path, hive: Any) -> None:
        self.socket = socket
        self.hive = hive

    def tmux(self, *words: str, stdin: bytes = b"") -> str:
        environment = self.hive.env | {"PATH": f"{BIN}:{os.environ['PATH']}", "SHELL": "/bin/sh"}
        return subprocess.check_output(
            [TOOLS / "tmux", "-u", "-S", self.socket, "-f", "/dev/null", *words],
            input=stdin,
            cwd=self.hive.cwd,
            env=environment | {"LC_ALL": "C.UTF-8"},
        ).decode()

    def lines(self) -> list[str]:
        """All that is on the screen or has scrolled off it."""
        text = self.tmux("capture-pane", "-p", "-S", "-")
        return [line.rstrip() for line in text.rstrip().split("\n")]

    def wait_until(self, condition: Callable[[list[str]], bool]) -> list[str]:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition(lines := self.lines()):
            assert time.monotonic() < deadline, "\n".join(lines)
            time.sleep(0.02)
        return lines

    def wait_for(self, text: str) -> list[str]:
        return self.wait_until(lambda lines: text in "\n".join(lines))

    def wait_for_end(self, *last: str) -> list[str]:
        return self.wait_until(lambda lines: tuple(lines[-len(last) :]) == last)

    def press(self, *keys: str) -> None:
        self.tmux("send-keys", *keys)

    def paste(self, text: str | bytes, marked: bool = True) -> None:
        self.tmux("load-buffer", "-", stdin=text.encode() if isinstance(text, str) else text)
        self.tmux("paste-buffer", *(["-p"] if marked else []))

    def type(self, text: str | bytes) -> None:
        self.paste(text, marked=False)


@pytest.fixture
def terminal(hive: Any) -> Iterator[Callable[..., Terminal]]:
    """The command runs in the C locale. When it ends, `ended with STATUS` is printed."""
    started: list[Terminal] = []

    # The path of a socket has to be short.
    with tempfile.TemporaryDirectory() as folder:

        def start(command: str, width: int = 80) -> Terminal:
            started.append(Terminal(Path(folder, str(len(started))), hive))
            script = f"trap : INT; export LC_ALL=C; {command}; echo ended with $?; exec cat"
            started[-1].tmux("new-session", "-d", "-x", str(width), "-y", "24", script)
            return started[-1]

        yield start
        for each in started:
            each.tmux("kill-server")
