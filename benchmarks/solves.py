"""Single solves on one core, beside the general solvers."""

from collections.abc import Iterable
from dataclasses import dataclass
from statistics import geometric_mean

import numpy as np

from . import ours, peers, problems
from .problems import Problem


@dataclass(frozen=True)
class Timing:
    name: str
    fit: ours.Fit
    peers: dict[str, float]

    @property
    def best_peer(self) -> float:
        return min(self.peers.values())


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1e3:.3g}" if seconds < 1 else f"{seconds * 1e3:.0f}".replace("inf", "-")


def compare(title: str, cases: Iterable[Problem]) -> list[Timing]:
    print(f"\n{title} (milliseconds; '-' cannot solve it)")
    titles = ["non-zero", "eiv", "first", *peers.WAYS, "ratio"]
    print(f"{'':46}" + "".join(f"{title:>9}" for title in titles))
    timings = []
    for problem in cases:
        fit = ours.fit(problem)
        if fit.status != "optimal":
            raise SystemExit(f"{problem.name} ended {fit.status}")
        task = (*problem.moments(), problem.program, fit.objective)
        linear = "lambda2" not in problem.program.tuning
        times = {
            name: peers.best_seconds(ways, *task) if linear or name != "HiGHS" else np.inf
            for name, ways in peers.WAYS.items()
        }
        timing = Timing(problem.name, fit, times)
        cells = map(milliseconds, [fit.seconds, fit.first_seconds, *times.values()])
        row = "".join(f"{cell:>9}" for cell in cells)
        ratio = timing.best_peer / fit.seconds
        print(f"{problem.name:46}{fit.nonzeros:9}{row}{ratio:9.1f}", flush=True)
        timings.append(timing)
    return timings


def sparse_answers(random: np.random.Generator) -> list[Timing]:
    cases = [case for _ in range(3) for case in list(problems.simulated(random, 300, 300))[:-1]]
    timings = compare("Sparse answers, n = p = 300", cases)
    usual = geometric_mean(t.peers["Clarabel"] / t.fit.seconds for t in timings)
    first = geometric_mean(t.peers["Clarabel"] / t.fit.first_seconds for t in timings)
    print(f"Geometric mean over Clarabel: {usual:.0f} times; {first:.0f} for a first solve")
    return timings


def other_shapes(random: np.random.Generator) -> list[Timing]:
    shapes = [(300, 10, 0.25, 5), (300, 50, 0.25, 5), (60, 150, 0.9, 3), (2000, 200, 0.5, 60)]
    cases = [case for shape in shapes for case in problems.simulated(random, *shape)]
    cases += [list(problems.simulated(random, p, p))[-1] for p in (100, 300, 300, 600)]
    return compare("Other sizes, and dense answers", cases)


def worst(timings: list[Timing]) -> None:
    print("\nThe worst ratios over the fastest peer")
    for timing in sorted(timings, key=lambda t: t.best_peer / t.fit.seconds)[:5]:
        print(f"{timing.name:46}{timing.best_peer / timing.fit.seconds:8.1f}")


def parts(random: np.random.Generator) -> None:
    """What working sets and the finisher each buy."""
    print("\nThe solver's parts (milliseconds; '!' stopped at the iteration limit)")
    ways = [("auto", True), ("pdhg", True), ("finisher", False), ("pdhg", False)]
    print(f"{'':46}{'default':>10}{'PDHG':>10}{'whole':>10}{'whole PDHG':>12}")
    for problem in problems.simulated(random, 300, 300):
        fits = [ours.fit(problem, *way) for way in ways]
        cells = [milliseconds(fit.seconds) + "!" * (fit.status != "optimal") for fit in fits]
        print(f"{problem.name:46}" + "".join(f"{cell:>10}" for cell in cells), flush=True)


def agreement(random: np.random.Generator, count: int = 2000) -> None:
    """Fails unless eiv ends as Clarabel does, to 1e-6, wherever that reaches a verdict."""
    differences, infeasible = [], 0
    for _ in range(count):
        problem = problems.assorted(random)
        fit = ours.fit(problem, repeat_seconds=0)
        peer = peers.solve_clarabel(*problem.moments(), problem.program, "qdldl", 1e-10).objective
        if fit.status == "infeasible" and not np.isfinite(peer):
            infeasible += 1
        elif fit.status != "optimal" or abs(fit.objective / peer - 1) > 1e-6:
            raise SystemExit(f"{problem} ended {fit}, and Clarabel {peer}")
        elif np.isfinite(peer):
            differences.append(abs(fit.objective / peer - 1))
    print(
        f"\nOf {count} assorted problems, {infeasible} are infeasible and the rest optimal.\n"
        f"Clarabel solves {len(differences)}, "
        f"and its objective differs by at most {max(differences):.1e}."
    )
