"""Ctrl-C, progress, other processes, and the command."""

import json
import multiprocessing
import signal
import subprocess
import sys
import sysconfig
import threading
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pytest

import grundy

COMMAND = Path(sysconfig.get_path("scripts"), "grundy")
# No kernel has a short cut for these rules, so a large board would take hours.
SLOW = "heaps n\nmove n -= k for k in 1.. if (n * k * k + k) % 1009 < 500"


@pytest.fixture(autouse=True)
def heed_ctrl_c() -> Iterator[None]:
    """A shell's background job inherits an ignored SIGINT, and nothing would then end SLOW."""
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, inherited)


def test_ctrl_c_stops_a_solve_and_frees_its_file() -> None:
    # The timer's thread can run only because the solve has let go of the GIL.
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        grundy.Game(SLOW).solve(10**7, path="t.npy")
    assert not Path("t.npy").exists()
    assert grundy.Game(SLOW).solve(10, path="t.npy")[0] == 0


def test_progress_is_shown_and_cleared(monkeypatch: pytest.MonkeyPatch) -> None:
    written = []

    def write(text: str) -> None:
        written.append(text)
        if "%" in text:
            signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr("grundy._work.FIRST_SHOWN", 0)
    monkeypatch.setattr("grundy._work.SHOWN_EVERY", 1000)
    monkeypatch.setattr(sys.stderr, "write", write)
    with pytest.raises(KeyboardInterrupt):
        grundy.Game(SLOW).solve(10**7, progress=True)
    *_, line, blank, end = "".join(written).split("\r")
    assert line.startswith("solving: ") and (blank, end) == (" " * len(line), "")


def count_losing(game: grundy.Game, table: grundy.Table) -> tuple[object, object]:
    return game.solve(1000).measure("count where P"), table.measure("count where P")


@pytest.mark.skipif(sys.platform != "linux", reason="only there is it safe to fork")
@pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")
def test_a_forked_process_can_work(queen: grundy.Game) -> None:
    table = queen.solve(1000, path="q.npy", threads=2)
    assert count_losing(queen, table) == (765, 765)
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        assert pool.submit(count_losing, queen, table).result() == (765, 765)


def run(*arguments: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run([COMMAND, *arguments], capture_output=True, text=True, check=False)


def test_the_command_and_the_package_share_their_files(queen: grundy.Game) -> None:
    solved = json.loads(run("solve", "wythoff", "--max", "99", "-o", "w.npy", "--json").stdout)
    assert solved["digest"] == grundy.load("w.npy").digest == queen.solve(99, path="q.npy").digest
    assert run("check", "q.npy", "--claim", "P").returncode == 1
    assert run("info", "missing.npy").returncode == 2
    assert run("--version").stdout == f"grundy {grundy.__version__}\n"
    Path("nim.proof").write_text(grundy.game("nim").prove("bouton").certificate or "")
    assert run("verify", "nim.proof").returncode == 0


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a signal")
def test_ctrl_c_ends_the_command() -> None:
    with subprocess.Popen(
        [COMMAND, "query", "nim"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as child:
        assert child.stdin and child.stdout
        print("1 1", file=child.stdin, flush=True)
        assert "P" in child.stdout.readline()
        child.send_signal(signal.SIGINT)
        assert child.wait(timeout=60) == -signal.SIGINT


def test_the_command_starts_without_numpy() -> None:
    script = "import sys, grundy.__main__; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
