#!/usr/bin/env python3
"""Times grundy beside one-game C++ programs and ogsolve, and prints the ratios as Markdown.

It needs cargo and g++, and builds the rest. Both sides of every row must give the same answer.
Run nothing else meanwhile.
"""

import argparse
import csv
import json
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from os import wait4, waitstatus_to_exitcode
from pathlib import Path
from statistics import geometric_mean, median
from typing import Any, TypeVar

ROOT = Path(__file__).resolve().parent.parent
BENCHES = ROOT / "benches"
BASELINES = BENCHES / "baselines"
GROUPS = ["classics", "check", "octals", "variants", "relatives", "threads", "scaling", "proofs"]

SUM, LENGTH, COUNT = "sum of G", "sum of R", "count where P"
# What grundy solves, the baseline's command, and the measure that the baseline prints.
CLASSICS = [
    ("wythoff --max 8191", "wythoff_bitsets 8192", SUM),
    ("wythoff --max 16383", "wythoff_tiles 16384", SUM),
    ("maharaja --max 4095", "plain maharaja 4095", SUM),
    ("nim --max 511", "plain nim 511", SUM),
    ("moore --max 31", "plain moore 31", SUM),
    ("fibonacci --max 20000", "plain fibonacci 20000", SUM),
    ("chomp3 --max 255", "plain chomp3 255", SUM),
    ("slow-moore.game --max 63", "plain slow-moore 63", SUM),
    ("subtract-a-square --max 1e6 --values remoteness", "plain squares-remoteness 1000000", LENGTH),
    ("wythoff --max 8191 --values remoteness", "plain wythoff-remoteness 8191", LENGTH),
    ("chomp3 --max 255 --values remoteness", "plain chomp3-remoteness 255", LENGTH),
    ("euclid --max 3000 --values remoteness", "plain euclid-remoteness 3000", LENGTH),
    (
        "subtraction -p set=1,3,4 --max 5e7 --values remoteness",
        "plain subtraction-remoteness 50000000",
        LENGTH,
    ),
    ("epstein --max 1e7 --reach 1e7", "plain epstein 10000000", COUNT),
    ("wythoff --max 65535 --values outcome", "plain wythoff-outcome 65535", COUNT),
    ("staircase --max 63 --values outcome", "plain staircase 63", COUNT),
    ("wythoff --max 1e8 --values p-list", "plain wythoff-sieve 100000000", COUNT),
]
OCTALS = [("0.6", 10**6), ("0.161", 10**6), ("0.354", 10**6), ("0.106", 10**6), ("0.007", 10**5)]
OGSOLVE, METHODS = "0.0.7", ["rc2s", "rc2", "rcs", "rc"]
FORMULA = "P iff min(x, y) == floor(phi * abs(x - y))"
THREADS = [
    "wythoff --max 16383",
    "a-wythoff --max 6000",
    "blocking-wythoff --max 30000 --values outcome",
    "wythoff3 --max 2000 --values p-list",
    "chomp3 --max 400",
    "chomp3 --max 550",
    "st-wythoff.game --max 3000",
    "delete-nim.game --max 8000",
    "delete-nim.game --max 20000",
    "coprime.game --max 40000",
    "coprime.game --max 80000 --values outcome",
    "divisor.game --max 2e7",
    "euclid.game --max 30000 --values outcome",
    "chocolate.game --max 450,450,225",
    "wythoff3-sorted.game --max 300",
    "slow-nim.game --max 25",
    "slow-moore.game --max 80",
    "../relatives/rows-and-columns.game --max 100",
    "chomp4 --max 700 --values p-list",
    "officers --max 4e6",
]

THEOREMS = [
    "wythoff --claim beatty",
    "a-wythoff --claim beatty",
    "fibonacci --claim whinihan",
    "nim --claim bouton",
    "moore --claim moore",
    "welter --claim welter",
]

T = TypeVar("T")


@dataclass
class Run:
    """What some processes took together, and what the first printed."""

    user: float
    wall: float
    resident: int
    output: str
    # They reached the time limit, so the times are lower bounds and there is no answer.
    stopped: bool

    def field(self, key: str) -> Any:  # noqa: ANN401
        return json.loads(self.output)[key]


Side = Callable[[], Run]


def run(*commands: list[str], limit: float = threading.TIMEOUT_MAX) -> Run:
    """Runs the commands at the same time, for at most `limit` seconds."""
    start = time.perf_counter()
    children = [
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        for command in commands
    ]
    timers = [threading.Timer(limit, child.kill) for child in children]
    for timer in timers:
        timer.daemon = True
        timer.start()
    user, resident, outputs, stopped = 0.0, 0, [], False
    for child, timer in zip(children, timers, strict=True):
        assert child.stdout is not None and child.stderr is not None
        outputs.append(child.stdout.read())
        errors = child.stderr.read()
        timer.cancel()
        _, status, usage = wait4(child.pid, 0)
        child.returncode = waitstatus_to_exitcode(status)
        if child.returncode != 0 and time.perf_counter() - start < limit:
            sys.exit(f"{child.args!r} failed with status {child.returncode}:\n{errors}")
        stopped |= child.returncode != 0
        user, resident = user + usage.ru_utime, max(resident, usage.ru_maxrss)
    return Run(user, time.perf_counter() - start, resident, outputs[0], stopped)


def line(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*columns: str) -> None:
    """Starts a table. A column whose name ends in a colon holds figures."""
    print()
    line(*(column.rstrip(":") for column in columns))
    print("|" + "".join("--:|" if column.endswith(":") else "---|" for column in columns))


def seconds(took: Run) -> str:
    return f"over {took.user:.0f}" if took.stopped else f"{took.user:.3f}"


@dataclass(order=True)
class Ratio:
    """How many times as fast grundy is."""

    value: float
    upper_bound: bool

    def __str__(self) -> str:
        digits = f"{self.value:.1f}" if self.value >= 1.5 else f"{self.value:.2g}"
        return f"below {digits}" if self.upper_bound else digits


def same(what: str, answers: Iterable[object]) -> None:
    if len(distinct := set(map(str, answers))) > 1:
        sys.exit(f"the answers differ for {what}: {' and '.join(sorted(distinct))}")


class Grundy:
    """A binary under test, and a folder for its tables."""

    def __init__(self, binary: Path, scratch: Path, limit: float) -> None:
        self.binary, self.limit = str(binary.resolve()), limit
        self.folder = Path(tempfile.mkdtemp(dir=scratch))
        self.table = str(self.folder / "0.npy")
        # A version that can fill a table from a proved period must not, as the baselines do not.
        flag = "--no-shortcuts"
        self.in_full = [flag] if flag in run([self.binary, "solve", "--help"]).output else []

    def solve(self, work: str, threads: int = 1, copies: int = 1, group: str = "variants") -> Side:
        game, *words = work.split()
        game = str(BENCHES / group / game) if game.endswith(".game") else game
        command = [self.binary, "solve", game, *words, *self.in_full, "--json", "--quiet"]
        command += ["--threads", str(threads), "-o"]

        def side() -> Run:
            # Else a run might continue the work of one that was stopped.
            for file in self.folder.iterdir():
                file.unlink()
            commands = [[*command, f"{self.folder}/{copy}.npy"] for copy in range(copies)]
            return run(*commands, limit=self.limit)

        return side

    def ask(self, command: str, *words: str) -> Run:
        """Runs a command on the latest table."""
        return run([self.binary, command, self.table, *words, "--json", "--quiet"])


class Comparison:
    """The programs under test, and which rows to run how often."""

    def __init__(self, args: argparse.Namespace, scratch: Path) -> None:
        binaries = filter(None, [args.grundy, args.beside])
        self.ours = [Grundy(binary, scratch, args.limit) for binary in binaries]
        self.scratch, self.rounds, self.only = scratch, args.rounds, args.only
        self.folder: Path = args.folder
        self.rows = 0

    def chosen(self, group: str, rows: Iterable[T], text: Callable[[T], str]) -> list[T]:
        texts = [only for only in self.only if only not in GROUPS]
        whole = not self.only or group in self.only
        found = [row for row in rows if whole or any(only in text(row) for only in texts)]
        self.rows += len(found)
        return found

    def each(self, *columns: str) -> list[str]:
        """The names of columns that every binary has."""
        return [*columns, *(f"Other {column[0].lower()}{column[1:]}" for column in columns)][
            : len(columns) * len(self.ours)
        ]

    def baseline(self, command: str) -> Side:
        name, *words = command.split()
        program, source = str(self.scratch / name), self.folder / f"{name}.cpp"
        if not Path(program).exists():
            source = source if source.exists() else BASELINES / source.name
            run(["g++", "-O3", "-march=native", "-pthread", str(source), "-o", program])
        return lambda: run([program, *words])

    def in_turn(self, *sides: Side) -> list[Run]:
        """Each side's median times. The sides take turns, so that noise falls on all alike."""
        runs: list[list[Run]] = [[] for _ in sides]
        for _ in range(self.rounds):
            for side, done in zip(sides, runs, strict=True):
                done.append(done[-1] if done and done[-1].stopped else side())
        return [
            Run(
                median(each.user for each in done),
                median(each.wall for each in done),
                max(each.resident for each in done),
                done[-1].output,
                done[-1].stopped,
            )
            for done in runs
        ]

    def race(
        self,
        work: str,
        theirs: Side,
        answers: Callable[[str], dict[str, str]],
        group: str = "variants",
    ) -> tuple[Run, list[Run]]:
        """Times a solve. `answers` reads the other side's output as measures and their values."""
        sides = (grundy.solve(work, group=group) for grundy in self.ours)
        other, *ours = self.in_turn(theirs, *sides)
        solved = [pair for pair in zip(self.ours, ours, strict=True) if not pair[1].stopped]
        same(work, (took.field("digest") for _, took in solved))
        for grundy, took in solved:
            for measure, value in answers(other.output).items():
                measure = measure.replace("HEAPS", " + ".join(took.field("heaps")))
                same(f"{measure} of {work}", [grundy.ask("measure", measure).field("value"), value])
        return other, ours

    def row(self, cells: list[str], other: Run, ours: list[Run], *more: str) -> list[Ratio]:
        ratios = [Ratio(other.user / max(took.user, 0.001), took.stopped) for took in ours]
        pairs = zip(map(seconds, ours), ratios, strict=True)
        line(*cells, seconds(other), *(cell for pair in pairs for cell in pair), *more)
        return ratios

    def side_by_side(self) -> None:
        classics = self.chosen("classics", CLASSICS, lambda row: row[0])
        check = self.chosen("check", ["check"], str)
        works = [(f"octal -p code={code} --max {last}", code, last) for code, last in OCTALS]
        octals = self.chosen("octals", works, lambda row: row[0])
        if classics or check or octals:
            heading("Work", "Baseline", "Baseline (s):", *self.each("grundy (s):", "Ratio:"))
        for classic in classics:
            self.classic(*classic)
        if check:
            self.check()
        for octal in octals:
            self.octal(*octal)

    def classic(self, work: str, command: str, measure: str) -> None:
        macros = ["g++", "-march=native", "-dM", "-E", "-x", "c++", "/dev/null"]
        if command.startswith("wythoff_tiles") and "__AVX512BW__" not in run(macros).output:
            line(f"`{work}`", f"`{command}` needs AVX-512", "", *["", ""] * len(self.ours))
            return
        times = self.race(work, self.baseline(command), lambda out: {measure: out.split()[0]})
        self.row([f"`{work}`", f"`{command}`"], *times)

    def check(self) -> None:
        def side(grundy: Grundy) -> Side:
            grundy.solve("wythoff --max 16383 --values outcome")()
            return lambda: grundy.ask("check", "--claim", FORMULA, "--threads", "1")

        command = "plain wythoff-formula 16383"
        other, *ours = self.in_turn(self.baseline(command), *map(side, self.ours))
        counts = [grundy.ask("measure", COUNT).field("value") for grundy in self.ours]
        same("the formula", [other.output.strip(), *counts])
        self.row(["`check`", f"`{command}`"], other, ours)

    def octal(self, work: str, code: str, last: int) -> None:
        home = ROOT / "target/ogsolve"
        program = shutil.which("ogsolve") or str(home / "bin/ogsolve")
        if not Path(program).exists():
            run(["cargo", "install", "--quiet", f"ogsolve@{OGSOLVE}", "--root", str(home)])
        # Some of its methods would take hours, so each is stopped once it loses.
        best, record = METHODS[0], threading.TIMEOUT_MAX
        command = [program, code, "-n", str(last), "-m"]
        for method in METHODS:
            if not (took := run([*command, method], limit=record)).stopped:
                best, record = method, took.wall
        values = re.findall(r"nimbers:(.*)", run([*command, best, "-p"]).output)[0].split()
        weighted = sum((heap + 1) * int(value) for heap, value in enumerate(values))
        answer = {"sum of (n + 1) * G": str(weighted)}
        times = self.race(work, lambda: run([*command, best]), lambda _: answer)
        self.row([f"`{work}`", f"`ogsolve -m {best}`"], *times)

    def games(self, group: str) -> None:
        """Times the tables in a group's index, beside the C++ program named after the group."""
        with (BENCHES / group / "index.tsv").open() as file:
            index = list(csv.DictReader(file, delimiter="\t"))
        # An index may give each table an aim, and mark those that count. Otherwise all count.
        marked = "in_mean" in index[0]
        for row in index:
            row["work"] = f"{row['game']}.game --max {row['max']} --values {row['values']}"
        rows = self.chosen(group, index, lambda row: row["work"])
        if rows:
            figures = self.each("grundy (s):", "Ratio:")
            aim = ["Aim:"] if "aim" in index[0] else []
            heading("Game", "Max", "Values", "C++ (s):", *figures, *aim, "Engine")
        found = [(row, self.game(group, row)) for row in rows]
        counted = [(row, ratios) for row, ratios in found if not marked or row["in_mean"] == "yes"]
        if not counted:
            return
        of = sum(not marked or row["in_mean"] == "yes" for row in index)
        tables = "tables marked *" if marked else "tables"
        heading(f"Over {len(counted)} of the {of} {tables}", *self.each("Ratio:"))
        columns = [
            [(ratios[place], f"{row['game']}, {row['values']}") for row, ratios in counted]
            for place in range(len(self.ours))
        ]
        means = [
            Ratio(
                geometric_mean(ratio.value for ratio, _ in column),
                any(ratio.upper_bound for ratio, _ in column),
            )
            for column in columns
        ]
        line("Geometric mean", *means)
        line("Worst", *("{} ({})".format(*min(column)) for column in columns))
        line("Best", *("{} ({})".format(*max(column)) for column in columns))
        if not marked:
            line("Below 1", *(sum(ratio.value < 1 for ratio, _ in column) for column in columns))

    def game(self, group: str, row: dict[str, str]) -> list[Ratio]:
        values, total = ("grundy", SUM)
        if row["values"] != "grundy":
            values, total = "outcome", "sum of HEAPS where P"
        largest = max(map(int, row["max"].split(",")))
        theirs = self.baseline(f"{group} {row['game']} {largest} {values}")
        other, ours = self.race(
            row["work"], theirs, lambda _: {COUNT: row["p_count"], total: row["sum"]}, group
        )
        same(row["work"], [other.output.strip(), f"{row['p_count']} {row['sum']}"])
        name = row["game"] + (" *" if row.get("in_mean") == "yes" else "")
        engine = "" if ours[0].stopped else ours[0].field("engine")
        aim = [row["aim"]] if "aim" in row else []
        return self.row([name, row["max"], row["values"]], other, ours, *aim, engine)

    def threads(self) -> None:
        works = self.chosen("threads", THREADS, lambda work: f"two threads on {work}")
        if works:
            figures = self.each("Two runs (s):", "Two threads (s):", "Throughput:")
            heading("Work", "Engine", *figures)
        for work in works:
            pairs = [
                self.in_turn(grundy.solve(work, copies=2), grundy.solve(work, threads=2))
                for grundy in self.ours
            ]
            runs = [took for pair in pairs for took in pair]
            if any(took.stopped for took in runs):
                line(f"`{work}`", "passed the time limit")
                continue
            same(work, (took.field("digest") for took in runs))
            cells = [
                f"{apart.wall:.2f} | {shared.wall:.2f} | {apart.wall / 2 / shared.wall:.0%}"
                for apart, shared in pairs
            ]
            line(f"`{work}`", runs[0].field("engine"), *cells)

    def scaling(self) -> None:
        if not self.chosen("scaling", ["scaling"], str):
            return

        def times(grundy: Grundy, work: str, base: str) -> str:
            more, less = self.in_turn(grundy.solve(work), grundy.solve(base))
            return f"{more.user / less.user:.1f} times the user time"

        heading("Scaling", *self.each("Measured"))
        large = "wythoff --max 16383"
        for work, base in [
            (large, "wythoff --max 4095"),
            ("grundys-game --max 2^20", "officers --max 1e6"),
        ]:
            line(f"`{work}` beside `{base}`", *(times(it, work, base) for it in self.ours))
        work = f"{large} --memory 256M"
        peaks = [grundy.solve(work, threads=2)().resident for grundy in self.ours]
        line(f"`{work}`, a table of 512 MiB", *(f"{kib / 1024:.0f} MiB resident" for kib in peaks))

    def proofs(self, walnut: Path) -> None:
        """Walnut is given our automata, and decides only the statements about them."""
        works = self.chosen("proofs", THEOREMS, lambda work: f"prove {work}")
        if works:
            heading("Theorem", "Walnut (s):", "grundy (s):", "Ratio:")
        for work in works:
            prove = [self.ours[0].binary, "prove", *work.split(), "--threads", "1"]
            emitted = self.scratch / work.replace(" ", "")
            run([*prove, "--emit", "walnut", str(emitted)])
            shutil.copytree(emitted, walnut, dirs_exist_ok=True)
            (file,) = (emitted / "Command Files").iterdir()
            script = 'cd "$0" && printf "load %s;\\nexit;\\n" "$1" | sh walnut.sh'
            load = ["sh", "-c", script, str(walnut), file.name]
            other, ours = self.in_turn(partial(run, load), partial(run, prove))
            same(work, [other.output.count("TRUE"), file.read_text().count("\neval ")])
            self.row([f"`{work}`"], other, [ours])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add(
        "folder",
        type=Path,
        nargs="?",
        default=BASELINES,
        metavar="FOLDER",
        help="other C++ sources",
    )
    add("--grundy", type=Path, help="the binary to time, in place of a release build of this tree")
    add("--beside", type=Path, metavar="GRUNDY", help="another binary to time in the same rounds")
    add("--walnut", type=Path, metavar="FOLDER", help="a built Walnut, to time the proofs beside")
    add("--rounds", type=int, default=3, help="how often to run each side")
    add("--limit", type=float, default=120, help="the seconds after which a solve is stopped")
    only = f"run the rows whose work has this text, or one of: {', '.join(GROUPS)}; may be repeated"
    add("--only", action="append", default=[], metavar="TEXT", help=only)
    args = parser.parse_args()
    if args.rounds < 1:
        parser.error("--rounds must be 1 or more")
    for path in filter(None, [args.folder / "plain.cpp", args.grundy, args.beside]):
        if not path.is_file():
            parser.error(f"{path} is missing")
    try:
        if args.grundy is None:
            paths = ["--manifest-path", f"{ROOT}/Cargo.toml", "--target-dir", f"{ROOT}/target"]
            subprocess.run(["cargo", "build", "--release", *paths], check=True)
            args.grundy = ROOT / "target/release/grundy"
        with tempfile.TemporaryDirectory() as scratch:
            comparison = Comparison(args, Path(scratch))
            comparison.side_by_side()
            comparison.games("variants")
            comparison.games("relatives")
            comparison.threads()
            comparison.scaling()
            if args.walnut:
                comparison.proofs(args.walnut)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(str(error))
    if comparison.rows == 0:
        parser.error(f"no row has the text {' or '.join(map(repr, args.only))}")


if __name__ == "__main__":
    main()
