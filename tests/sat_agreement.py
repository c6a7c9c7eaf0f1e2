#!/usr/bin/env python3
"""Checks that CaDiCaL and `solve --all` find the same solutions of seeded random puzzles.

usage: sat_agreement.py [SEED]

CaDiCaL never sees the search's solutions: its own are excluded one by one until none is left.
The program is $KNIGHTSWEEP, else target/release/knightsweep.
"""

import json
import os
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
KNIGHTSWEEP = os.environ.get("KNIGHTSWEEP") or str(ROOT / "target/release/knightsweep")
PUZZLES_PER_FAMILY = 60
MOST_SOLUTIONS = 10
LEAPS = {
    "knight": [(1, 2)],
    "hidato": [(0, 1), (1, 1)],
    "numbrix": [(0, 1)],
    "leaper": [(0, 2), (1, 1), (0, 3)],
}


def board(rows, columns):
    return [(row, column) for row in range(rows) for column in range(columns)]


def leap(a, b):
    return tuple(sorted((abs(a[0] - b[0]), abs(a[1] - b[1]))))


def block(key, rows, columns, cell):
    lines = (" ".join(str(cell((r, c))) for c in range(columns)) for r in range(rows))
    return f'{key} = """\n' + "\n".join(lines) + '\n"""\n'


class RandomTour:
    """A random walk with holes where it did not go. Some get a wrong given."""

    def __init__(self, rng):
        kind = rng.choice(list(LEAPS))
        self.rows, self.columns = rng.randint(3, 5), rng.randint(4, 5)
        closed = rng.random() < 0.35
        path = []
        while len(path) < 8 or (closed and leap(path[0], path[-1]) not in LEAPS[kind]):
            path = self.walk(rng, LEAPS[kind])
        givens = rng.sample(path, rng.randint(1, len(path) // 3))
        cells = dict.fromkeys(path, ".") | {s: path.index(s) + 1 for s in givens}
        if rng.random() < 0.2:
            other = rng.choice(path)
            cells[givens[0]], cells[other] = cells[other], cells[givens[0]]
        self.squares = sorted(path)
        self.features = [kind, "closed" if closed else "open"]
        if len(path) < self.rows * self.columns:
            self.features.append("holes")
        self.text = f'kind = "{kind}"\nclosed = {json.dumps(closed)}\n'
        if kind == "leaper":
            self.text += f"moves = {json.dumps(LEAPS[kind])}\n"
        self.text += block("grid", self.rows, self.columns, lambda s: cells.get(s, "#"))

    def walk(self, rng, leaps):
        squares = board(self.rows, self.columns)
        path = [rng.choice(squares)]
        while steps := [s for s in squares if s not in path and leap(path[-1], s) in leaps]:
            path.append(rng.choice(steps))
        return path

    def decode(self, formula, true):
        first, size = variable(formula, "the number n"), len(self.squares)
        grid = [[-1] * self.columns for _ in range(self.rows)]
        for i, (row, column) in enumerate(self.squares):
            (grid[row][column],) = (n + 1 for n in range(size) if first + size * n + i in true)
        return {"grid": grid}


class RandomTowers:
    """A random route, with regions round its towers. Some clues are hidden, and some wrong."""

    def __init__(self, rng):
        rows, columns = rng.randint(4, 5), rng.randint(4, 5)
        self.squares = board(rows, columns)
        every = rng.randint(1, 2)
        until, k = every * rng.randint(1, 2), every + rng.randint(1, 3)
        route = []
        while len(route) <= until + 1 or not route[-1][1]:
            route = self.walk(rng)
        towers = [square for square, high, _ in route if high]
        writes = [*range(every, until + 1, every), *range(until + k, len(route), k)]

        clues, erased = {}, 0
        for square, _, score in (route[move] for move in writes):
            fate = rng.choices(["kept", "?", "erased", "wrong"], [12, 4, 4, 1])[0]
            if fate == "erased":
                erased += 1
            else:
                clues[square] = {"kept": score, "?": "?", "wrong": score + 1}[fate]

        def region(square):
            distances = [sum(leap(square, tower)) for tower in towers]
            return chr(ord("A") + distances.index(min(distances)))

        self.features = ["late writes" if writes[-1] > until else "no K"]
        self.features += ["?"] * ("?" in clues.values()) + ["erased"] * (erased > 0)
        self.text = (
            f'kind = "towers"\nstart = {list(route[0][0])}\nerased = {erased}\n'
            + block("regions", rows, columns, region)
            + block("clues", rows, columns, lambda square: clues.get(square, "."))
            + f"[schedule]\nevery = {every}\nuntil = {until}\n"
        )

    def walk(self, rng):
        """Returns each position as (square, is on a tower, score)."""
        route = [(rng.choice(self.squares), rng.random() < 0.3, 0)]
        for move in range(1, rng.randint(6, 14)):
            here, high, score = route[-1]
            steps = []
            for square in self.squares:
                if any(square == visited for visited, _, _ in route):
                    continue
                if leap(here, square) == (1, 2):
                    steps.append((square, high, score + move))
                elif leap(here, square) == (0, 2) and not high:
                    steps.append((square, True, score * move))
                elif leap(here, square) == (0, 2) and score % move == 0:
                    steps.append((square, False, score // move))
            if not steps:
                break
            route.append(rng.choice(steps))
        return route

    def decode(self, formula, true):
        size = len(self.squares)
        at = variable(formula, "move m lands on square")
        made = variable(formula, "move m is made")
        high = variable(formula, "move m lands on a tower")
        moves = [m for m in range(size) if made + m in true]
        k = None
        if legend := re.search(r"^c (\d+) \+ j: K is (\d+)", formula, re.MULTILINE):
            k = int(legend[2]) + next(j for j in range(size) if int(legend[1]) + j in true)
        return {
            "k": k,
            "route": [
                self.squares[s] for m in moves for s in range(size) if at + size * m + s in true
            ],
            "heights": [2 if high + m in true else 1 for m in moves],
        }


def variable(formula, meaning):
    """The first variable of a block, read from the formula's comment."""
    return int(re.search(rf"^c (\d+) \+ [^:]*: {meaning}", formula, re.MULTILINE)[1])


def run(command, statuses, text=None):
    command = [str(word) for word in command]
    result = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    if result.returncode not in statuses:
        raise AssertionError(f"{command} ended with {result.returncode}: {result.stderr}")
    return result.stdout


def sat_solutions(puzzle, file):
    report, found = file.with_name("report.json"), []
    while len(found) <= MOST_SOLUTIONS:
        report.write_text(json.dumps({"solutions": found}))
        formula = run([KNIGHTSWEEP, "cnf", file, *(["--exclude", report] if found else [])], {0})
        answer = run(["cadical", "-q"], {10, 20}, formula)
        if "s UNSATISFIABLE" in answer:
            break
        values = (line.split()[1:] for line in answer.splitlines() if line.startswith("v "))
        found.append(puzzle.decode(formula, {int(word) for words in values for word in words}))
    return found


def canonical(solutions):
    keys = ("grid", "k", "route", "heights")
    return sorted(json.dumps([solution.get(key) for key in keys]) for solution in solutions)


def compare(puzzle, file):
    """Returns the verdict that both agree on, or None if there are too many solutions to list."""
    file.write_text(puzzle.text)
    search = [KNIGHTSWEEP, "solve", file, "--json", "--threads", 1]
    trial = json.loads(run([*search, "--limit", MOST_SOLUTIONS + 1], {0, 1}))
    if trial["count"] > MOST_SOLUTIONS:
        return None
    report = json.loads(run([*search, "--all"], {0, 1}))
    ours, theirs = canonical(report["solutions"]), canonical(sat_solutions(puzzle, file))
    if ours != theirs:
        raise AssertionError(f"the search found {ours}, but CaDiCaL found {theirs}")
    return report["verdict"]


def main():
    rng = random.Random(int(sys.argv[1]) if len(sys.argv) > 1 else 0)
    with tempfile.TemporaryDirectory() as folder:
        for family, features in [
            (RandomTour, [*LEAPS, "open", "closed", "holes"]),
            (RandomTowers, ["late writes", "no K", "?", "erased"]),
        ]:
            seen, compared = Counter(), 0
            wanted = [*features, "none", "unique", "multiple"]
            while compared < PUZZLES_PER_FAMILY:
                puzzle = family(rng)
                try:
                    verdict = compare(puzzle, Path(folder, "puzzle.toml"))
                except AssertionError as error:
                    sys.exit(f"FAILED: {error}\n{puzzle.text}")
                if verdict:
                    compared += 1
                    seen.update([verdict, *puzzle.features])
            if missing := [feature for feature in wanted if not seen[feature]]:
                sys.exit(f"FAILED: this seed drew no puzzle with {missing}")
            mix = ", ".join(f"{feature}: {seen[feature]}" for feature in wanted)
            print(f"ok: {compared} puzzles agree ({mix})")


if __name__ == "__main__":
    main()
