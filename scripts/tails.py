#!/usr/bin/env python3
"""Times seeded random puzzles of each family, and prints the slow tails as a Markdown table.

usage: scripts/tails.py [--bin PATH] [-n PUZZLES] [--time-limit SECONDS] [--reference] [FAMILY...]
       scripts/tails.py --print [--seed FIRST] [-n PUZZLES] FAMILY...

Each puzzle is solved on one thread, as far as its verdict, and is named after its family and seed.
--reference also counts the puzzles on which the fast search lags: it takes over 5 times as long as
the reference, and 20 ms more.
"""

import argparse
import json
import math
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
KNIGHT = [(a * r, b * c) for r, c in ((1, 2), (2, 1)) for a in (1, -1) for b in (1, -1)]
CLIMB = [(0, 2), (0, -2), (2, 0), (-2, 0)]
SIDES = [(0, 1), (0, -1), (1, 0), (-1, 0)]
STEPS = {"knight": KNIGHT, "numbrix": SIDES, "hidato": [*SIDES, (1, 1), (1, -1), (-1, 1), (-1, -1)]}
MAX_REGIONS = 64
LAG, GRACE_SECONDS = 5, 0.02

Square = tuple[int, int]


@dataclass(frozen=True)
class Board:
    rows: int
    columns: int

    def squares(self) -> list[Square]:
        return [(row, column) for row in range(self.rows) for column in range(self.columns)]

    def near(self, square: Square, offsets: list[Square]) -> Iterator[Square]:
        for down, right in offsets:
            if 0 <= square[0] + down < self.rows and 0 <= square[1] + right < self.columns:
                yield square[0] + down, square[1] + right

    def grid(self, cells: dict[Square, str]) -> str:
        rows = (" ".join(cells.get((row, column), ".") for column in range(self.columns)) for row in range(self.rows))
        return '"""\n' + "\n".join(rows) + '\n"""'


@dataclass(frozen=True)
class Landing:
    square: Square
    on_tower: bool
    score: int


def score_after(score: int, number: int, from_tower: bool, to_tower: bool) -> int | None:
    if from_tower == to_tower:
        return score + number
    if to_tower:
        return score * number
    return None if score % number else score // number


def up_to_last_tower(route: list[Landing]) -> list[Landing]:
    towers = [at for at, landing in enumerate(route) if landing.on_tower][:MAX_REGIONS]
    return route[: towers[-1] + 1] if towers else []


def wander(random: Random, board: Board, moves: int) -> list[Landing]:
    """Any legal move, until stuck. It seldom comes down, so most of its squares are towers."""
    route = [Landing(random.choice(board.squares()), random.random() < 0.3, 0)]
    for number in range(1, moves + 1):
        here, visited = route[-1], {landing.square for landing in route}
        options = [
            Landing(square, on_tower, score)
            for on_tower, offsets in ((here.on_tower, KNIGHT), (not here.on_tower, CLIMB))
            if (score := score_after(here.score, number, here.on_tower, on_tower)) is not None
            for square in board.near(here.square, offsets)
            if square not in visited
        ]
        if not options:
            break
        route.append(random.choice(options))
    return up_to_last_tower(route)


def hilly_heights(random: Random, moves: int) -> list[tuple[bool, int]]:
    """Heights and scores that climb only where they can soon come down, and end on a tower."""
    heights = [(random.random() < 0.4, 0)]
    for number in range(1, moves + 1):
        high, score = heights[-1]
        if number == moves:
            to_tower = True
        elif high:
            to_tower = score % number != 0 or random.random() < 0.2
        else:
            downs = range(number + 1, number + 9)
            can_return = any((score * number + sum(range(number + 1, down))) % down == 0 for down in downs)
            to_tower = can_return and random.random() < 0.6
        after = score_after(score, number, high, to_tower)
        assert after is not None
        heights.append((to_tower, after))
    return heights


def hilly(random: Random, board: Board, moves: int) -> list[Landing]:
    """A route from the bottom left corner with a tower every few moves, as in Knight Moves 7."""
    while True:
        heights, noise = hilly_heights(random, moves), random.uniform(1, 8)
        if not moves / 5 <= sum(high for high, _ in heights) <= moves / 3:
            continue
        for _ in range(20):
            squares = [(board.rows - 1, 0)]
            free = set(board.squares()) - set(squares)
            for at in range(moves):
                offsets = KNIGHT if heights[at][0] == heights[at + 1][0] else CLIMB
                options = [square for square in board.near(squares[-1], offsets) if square in free]
                if not options:
                    break
                # Warnsdorff's rule, blurred, so that long routes are not all stuck.
                ranks = [len(free.intersection(board.near(to, KNIGHT))) + noise * random.random() for to in options]
                squares.append(options[ranks.index(min(ranks))])
                free.remove(squares[-1])
            else:
                return [Landing(square, *height) for square, height in zip(squares, heights, strict=True)]


def grown_regions(random: Random, board: Board, towers: list[Square]) -> dict[Square, str]:
    """Connected regions round the towers, from single squares to a quarter of the board."""
    regions = {tower: str(label) for label, tower in enumerate(towers)}
    frontier, skew = list(towers), random.choice([1, 1, 2, 4])
    random.shuffle(frontier)
    while frontier:
        square = frontier[int(len(frontier) * (1 - random.random() ** skew)) % len(frontier)]
        if free := [side for side in board.near(square, SIDES) if side not in regions]:
            frontier.append(random.choice(free))
            regions[frontier[-1]] = regions[square]
        else:
            frontier.remove(square)
    return regions


def scattered_regions(random: Random, board: Board, towers: list[Square]) -> dict[Square, str]:
    regions = {square: str(random.randrange(len(towers))) for square in board.squares()}
    return regions | {tower: str(label) for label, tower in enumerate(towers)}


def tower_text(
    board: Board, route: list[Landing], regions: dict[Square, str], every: int, until: int, clues: list[tuple[int, str]]
) -> str:
    """`clues` has the move and the mark of each write; `.` is an erased one."""
    return (
        f"start = {list(route[0].square)}\nerased = {sum(mark == '.' for _, mark in clues)}\n"
        f"schedule = {{ every = {every}, until = {until} }}\nregions = {board.grid(regions)}\n"
        f"clues = {board.grid({route[at].square: mark for at, mark in clues})}\n"
    )


def towers_of(route: list[Landing]) -> list[Square]:
    return [landing.square for landing in route if landing.on_tower]


def planted(side: int, moves: int) -> Callable[[Random], str]:
    """Knight Moves 7 on a larger board. There is a solution, and nearly always very many."""

    def generate(random: Random) -> str:
        board = Board(side, side)
        route, k = hilly(random, board, moves), random.choice([5, 6, 7, 7, 7, 8, 9])
        clues = [(at, str(route[at].score)) for at in [*range(3, 19, 3), *range(18 + k, moves + 1, k)]]
        return tower_text(board, route, grown_regions(random, board, towers_of(route)), 3, 18, clues)

    return generate


def wandering(boards: Callable[[Random], Board], longest: int, max_early: int) -> Callable[[Random], str]:
    """Any schedule, with some clues smudged or erased. A third get a fault, as a typist's would."""

    def generate(random: Random) -> str:
        route: list[Landing] = []
        while len(route) < 4:
            board = boards(random)
            route = wander(random, board, random.randint(4, longest))
        moves, every = len(route) - 1, random.randint(1, 3)
        until = every * min(max_early, random.choice([moves // every, random.randint(1, moves // every)]))
        k = every + random.randint(1, 6)
        late = range(until + k, moves + 1, k) if random.random() < 0.6 else range(0)
        vague = random.choice([0, 0, 0.1, 0.3])
        clues = [
            (at, random.choice("?.") if random.random() < vague else str(route[at].score))
            for at in [*range(every, until + 1, every), *late]
        ]
        regions = random.choice([grown_regions, grown_regions, scattered_regions])(random, board, towers_of(route))
        if random.random() < 1 / 3:
            square = random.choice(route).square
            regions[square] = random.choice([*regions.values(), *["x"] * len(regions) * (len(route) < MAX_REGIONS)])
        return tower_text(board, route, regions, every, until, clues)

    return generate


def squarish(smallest: int, largest: int) -> Callable[[Random], Board]:
    return lambda random: Board(random.randint(smallest, largest), random.randint(smallest, largest))


def narrow(random: Random) -> Board:
    short = random.choice([2, 2, 3])
    long = random.randint(20, 180 // short)
    return random.choice([Board(short, long), Board(long, short)])


def random_tour(random: Random, board: Board, kind: str) -> list[Square]:
    """Grown by Warnsdorff's rule, and mixed by Pósa's rotations at either end."""
    near = {square: list(board.near(square, STEPS[kind])) for square in board.squares()}
    path, free, rotations = [(0, 0)], set(near) - {(0, 0)}, 20 * len(near)
    while free or rotations > 0:
        if options := [square for square in near[path[-1]] if square in free]:
            path.append(min(options, key=lambda square: len(free.intersection(near[square])) + random.random()))
            free.remove(path[-1])
            continue
        kept = path.index(random.choice(near[path[-1]])) + 1
        path[kept:] = reversed(path[kept:])
        rotations -= not free
        if random.random() < 0.1:
            path.reverse()
    return path


def tour_text(kind: str, board: Board, cells: dict[Square, str]) -> str:
    return f'kind = "{kind}"\ngrid = {board.grid(cells)}\n'


def showing(kind: str, side: int, percent: int) -> Callable[[Random], str]:
    """Some of the numbers of a random tour."""

    def generate(random: Random) -> str:
        board = Board(side, side)
        shown = random.sample(list(enumerate(random_tour(random, board, kind), 1)), side * side * percent // 100)
        return tour_text(kind, board, {square: str(number) for number, square in shown})

    return generate


def few_givens(kind: str, boards: list[Board]) -> Callable[[Random], str]:
    """Up to five numbers anywhere, on the right colours. There may be no solution."""

    def generate(random: Random) -> str:
        board, givens = random.choice(boards), random.randint(1, 5)
        squares, cells = board.squares(), {}
        for number in random.sample(range(1, len(squares) + 1), givens):
            fitting = [square for square in squares if kind == "hidato" or (sum(square) + number) % 2]
            cells[random.choice(fitting)] = str(number)
        return tour_text(kind, board, cells)

    return generate


def loop(random: Random) -> str:
    """A closed Numbrix with no givens, and holes in pairs so that the colours stay even."""
    side = 2 * random.randint(7, 15)
    board, holes = Board(side, side), set[Square]()
    for _ in range(random.randint(side // 4, side * side // 20)):
        square = random.choice(board.squares())
        pair = {square, random.choice(list(board.near(square, SIDES)))}
        beside = {other for hole in pair for other in board.near(hole, SIDES)} - holes - pair
        if not pair & holes and all(len(set(board.near(other, SIDES)) - holes - pair) > 1 for other in beside):
            holes |= pair
    return "closed = true\n" + tour_text("numbrix", board, dict.fromkeys(holes, "#"))


def leaper(random: Random) -> str:
    move, closed = random.choice([[1, 2], [1, 4], [2, 3], [3, 4], [2, 5]]), random.choice(["true", "false"])
    return f"moves = [{move}]\nclosed = {closed}\n" + tour_text("leaper", squarish(6, 14)(random), {})


# Each gives the keys of one `[[puzzle]]` table.
FAMILIES: dict[str, Callable[[Random], str]] = {
    "towers-8x8": planted(8, 54),
    "towers-10x10": planted(10, 70),
    "towers-10x10-full": planted(10, 85),
    "towers-12x12": planted(12, 120),
    "towers-long-route": wandering(squarish(6, 14), longest=60, max_early=60),
    "towers-few-clues": wandering(squarish(5, 9), longest=12, max_early=2),
    "towers-narrow": wandering(narrow, longest=40, max_early=4),
    "knight-narrow": few_givens("knight", [Board(rows, columns) for rows in (3, 4) for columns in range(10, 17)]),
    "numbrix-few-givens": few_givens("numbrix", [Board(12, 12), Board(10, 14)]),
    "hidato-narrow": few_givens("hidato", [Board(3, 24), Board(4, 16)]),
    "loops": loop,
    "leapers": leaper,
    "hidato-20x20-tenth": showing("hidato", 20, 10),
    "hidato-20x20-fifth": showing("hidato", 20, 20),
    "hidato-32x32": showing("hidato", 32, 40),
    "numbrix-24x24": showing("numbrix", 24, 10),
    "numbrix-32x32": showing("numbrix", 32, 10),
    "knight-20x20": showing("knight", 20, 20),
}


def batch(family: str, seeds: range) -> list[str]:
    return [f'[[puzzle]]\nname = "{family}-{seed}"\n{FAMILIES[family](Random(seed))}' for seed in seeds]


def solve(program: Path, puzzles: list[str], seconds: float, strategy: str) -> list[Any]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "batch.toml"
        path.write_text("\n".join(puzzles))
        flags = ["--json", "-j", "1", "--time-limit", str(seconds), "--strategy", strategy]
        done = subprocess.run([str(program), "solve", str(path), *flags], capture_output=True, text=True, check=False)
    if done.returncode not in (0, 1, 3):
        raise SystemExit(done.stderr)
    return [json.loads(line) for line in done.stdout.splitlines()]


def milliseconds(report: Any) -> str:
    return "undecided" if report["verdict"] == "unknown" else f"{1000 * report['search_seconds']:,.1f} ms"


def tail(reports: list[Any]) -> list[str]:
    ranked = sorted(reports, key=lambda report: (report["verdict"] == "unknown", report["search_seconds"]))
    quantiles = [milliseconds(ranked[math.ceil(share * len(ranked)) - 1]) for share in (0.5, 0.99, 1)]
    undecided = sum(report["verdict"] == "unknown" for report in reports)
    return [f"{len(ranked):,}", *quantiles, str(undecided), ranked[-1]["puzzle"].rsplit("-", 1)[1]]


def lagging(program: Path, puzzles: list[str], reports: list[Any], seconds: float) -> str:
    slow = [at for at, report in enumerate(reports) if report["search_seconds"] > GRACE_SECONDS]
    reference = solve(program, [puzzles[at] for at in slow], seconds / LAG, "reference") if slow else []
    seeds = []
    for ours, plain in zip((reports[at] for at in slow), reference, strict=True):
        if "unknown" != ours["verdict"] != plain["verdict"] != "unknown":
            raise SystemExit(f"{ours['puzzle']}: {ours['verdict']}, but the reference says {plain['verdict']}")
        if plain["verdict"] != "unknown" and ours["search_seconds"] > LAG * plain["search_seconds"] + GRACE_SECONDS:
            seeds.append(ours["puzzle"].rsplit("-", 1)[1])
    return f"{len(seeds)} (seeds {', '.join(seeds[:5])})" if seeds else "0"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("families", nargs="*", metavar="FAMILY", help=", ".join(FAMILIES))
    parser.add_argument("--bin", type=Path, default=ROOT / "target/release/knightsweep")
    parser.add_argument("-n", type=int, default=1000, help="puzzles of each family")
    parser.add_argument("--seed", type=int, default=0, help="the first seed")
    parser.add_argument("--time-limit", type=float, default=5, help="seconds for each puzzle")
    parser.add_argument("--reference", action="store_true", help="compare with the reference search")
    parser.add_argument("--print", action="store_true", help="print the puzzles instead")
    args = parser.parse_args()
    if unknown := set(args.families) - set(FAMILIES):
        parser.error(f"no such family: {', '.join(sorted(unknown))}")
    if args.n < 1:
        parser.error("-n must be at least 1")
    families, seeds = args.families or list(FAMILIES), range(args.seed, args.seed + args.n)
    if args.print:
        print("\n".join(puzzle for family in families for puzzle in batch(family, seeds)))
        return

    heads = ["family", "puzzles", "median", "99th percentile", "worst", "undecided", "worst seed"]
    heads += ["lagging"] * args.reference
    print("| " + " | ".join(heads) + " |\n|" + " --- |" * len(heads))
    for family in families:
        puzzles = batch(family, seeds)
        reports = solve(args.bin, puzzles, args.time_limit, "fast")
        row = [f"`{family}`", *tail(reports)]
        if args.reference:
            row.append(lagging(args.bin, puzzles, reports, args.time_limit))
        print("| " + " | ".join(row) + " |", flush=True)


if __name__ == "__main__":
    main()
