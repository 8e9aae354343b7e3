"""The conic family in general solvers, on one thread and at eiv's tolerance.

Only a solver's own work is timed, not the building of its matrices.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import clarabel
import ecos
import highspy
import numpy as np
import qoco
import scs
from scipy import sparse

from .problems import Array, Program

TOLERANCE = 1e-7


@dataclass(frozen=True)
class Answer:
    objective: float  # Infinite if the problem is infeasible, and NaN if the solver did not finish.
    seconds: float


@dataclass(frozen=True)
class Conic:
    """Minimise cost·x, where right - matrix·x is zero, then not negative, then in a cone."""

    cost: Array
    matrix: sparse.csc_matrix
    right: Array
    zeros: int
    signs: int
    cones: list[int]

    def apart(self) -> tuple[sparse.csc_matrix, Array, sparse.csc_matrix, Array]:
        """The equations, and then the rest."""
        k = self.zeros
        return self.matrix[:k], self.right[:k], self.matrix[k:], self.right[k:]


def conic_form(gamma: Array, b: Array, program: Program) -> Conic:
    """Gamma appears once, in equations for the residual r, which is the fastest form."""
    p, tuning = len(b), program.tuning
    norms = ["w"] + [norm for norm, key in (("t", "lambda2"), ("u", "lambda_inf")) if key in tuning]
    widths = {"theta": p, "size": p, "r": p, "bound": 1} | dict.fromkeys(norms, 1)
    eye, ones = sparse.identity(p), np.ones((p, 1))

    def rows(height: int, **blocks: object) -> sparse.csr_matrix:
        parts = [blocks.get(name, (height, width)) for name, width in widths.items()]
        return sparse.hstack([sparse.csr_matrix(part) for part in parts])

    def row(**coefficients: float) -> sparse.csr_matrix:
        return rows(1, **{name: np.full((1, widths[name]), c) for name, c in coefficients.items()})

    growth = {"w": "tau1", "t": "tau2", "u": "tau_inf"}
    equations = [
        rows(p, theta=gamma, r=eye),
        row(bound=1, **{norm: -tuning.get(growth[norm], 0) for norm in norms}),
    ]
    inequalities = [row(size=1, w=-1)]
    for sign in (1, -1):
        inequalities += [rows(p, theta=sign * eye, size=-eye), rows(p, r=sign * eye, bound=-ones)]
    if "u" in norms:
        inequalities.append(rows(p, size=eye, u=-ones))
    for above, norm in zip(norms, norms[1:], strict=False):
        if program.safeguards != "none":
            inequalities.append(
                row(**{norm: 1, above if program.safeguards == "chain" else "w": -1})
            )
    cone = [row(t=-1), rows(p, theta=-eye)] if "t" in norms else []

    limits = [(row(w=1), program.prior["max_l1"])] if "max_l1" in program.prior else []
    if "lower" in program.prior:
        limits.append((rows(p, theta=-eye), -program.prior["lower"]))
    if "total" in program.prior:
        limits += [(row(theta=sign), sign * program.prior["total"]) for sign in (1, -1)]
    inequalities = [block for block, _ in limits] + inequalities

    matrix = sparse.vstack(equations + inequalities + cone).tocsc()
    right = np.concatenate([b, [tuning["tau"]], *(np.full(a.shape[0], c) for a, c in limits)])
    right = np.append(right, np.zeros(matrix.shape[0] - len(right)))
    weights = {"w": 1, "t": tuning.get("lambda2", 0), "u": tuning.get("lambda_inf", 0)}
    cost = row(**{norm: weights[norm] for norm in norms}).toarray().ravel()
    signs = sum(block.shape[0] for block in inequalities)
    return Conic(cost, matrix, right, p + 1, signs, [p + 1] * bool(cone))


def solve_clarabel(
    gamma: Array, b: Array, program: Program, factorisation: str, tolerance: float = TOLERANCE
) -> Answer:
    form = conic_form(gamma, b, program)
    cones = [clarabel.ZeroConeT(form.zeros), clarabel.NonnegativeConeT(form.signs)]
    cones += map(clarabel.SecondOrderConeT, form.cones)
    settings = clarabel.DefaultSettings()
    settings.verbose = False
    settings.max_threads = 1
    settings.direct_solve_method = factorisation
    settings.tol_gap_abs = settings.tol_gap_rel = settings.tol_feas = tolerance
    quadratic = sparse.csc_matrix((len(form.cost), len(form.cost)))
    found = clarabel.DefaultSolver(
        quadratic, form.cost, form.matrix, form.right, cones, settings
    ).solve()
    objectives = {"Solved": found.obj_val, "PrimalInfeasible": np.inf}
    return Answer(objectives.get(str(found.status), np.nan), found.solve_time)


def solve_ecos(gamma: Array, b: Array, program: Program) -> Answer:
    form = conic_form(gamma, b, program)
    a, right, g, h = form.apart()
    limits = dict.fromkeys(("abstol", "reltol", "feastol"), TOLERANCE)
    cones = {"l": form.signs, "q": form.cones}
    info = ecos.solve(form.cost, g, h, cones, a, right, verbose=False, **limits)["info"]
    return Answer(info["pcost"], info["timing"]["runtime"])


def solve_qoco(gamma: Array, b: Array, program: Program) -> Answer:
    form = conic_form(gamma, b, program)
    a, right, g, h = form.apart()
    solver = qoco.QOCO()
    sizes = (len(form.cost), len(h), len(right))
    cones = (form.signs, len(form.cones), form.cones)
    solver.setup(
        *sizes, None, form.cost, a, right, g, h, *cones, abstol=TOLERANCE, reltol=TOLERANCE
    )
    found = solver.solve()
    return Answer(found.obj, found.setup_time_sec + found.solve_time_sec)


def solve_scs(gamma: Array, b: Array, program: Program) -> Answer:
    """A first-order method, which is given two seconds to come near enough."""
    form = conic_form(gamma, b, program)
    data = {"A": form.matrix, "b": form.right, "c": form.cost}
    cones = {"z": form.zeros, "l": form.signs, "q": form.cones}
    limits = {"eps_abs": TOLERANCE, "eps_rel": TOLERANCE, "time_limit_secs": 2}
    info = scs.solve(data, cones, verbose=False, **limits)["info"]
    return Answer(info["pobj"], (info["setup_time"] + info["solve_time"]) / 1e3)


def solve_highs(gamma: Array, b: Array, program: Program, solver: str) -> Answer:
    """A linear program in the two halves of theta. With tau1 = 0 its rows are plain ranges."""
    p, tau, tau1 = len(b), program.tuning["tau"], program.tuning.get("tau1", 0)
    halves, free = np.hstack([gamma, -gamma]), np.full(p, highspy.kHighsInf)
    if tau1 == 0:
        matrix, cost, low, high = halves, np.ones(2 * p), b - tau, b + tau
    else:
        growth = np.full((p, 1), tau1)
        matrix = np.block([[halves, growth], [halves, -growth], [-np.ones(2 * p), 1]])
        cost = np.append(np.zeros(2 * p), 1)
        low, high = np.hstack([b - tau, -free, 0]), np.hstack([free, b + tau, free[0]])

    highs = highspy.Highs()
    for option, value in (("output_flag", False), ("threads", 1), ("solver", solver)):
        highs.setOptionValue(option, value)
    highs.setOptionValue("presolve", "off")  # It finds nothing in a dense matrix, and takes long.
    highs.addVars(len(cost), np.zeros(len(cost)), np.full(len(cost), highspy.kHighsInf))
    highs.changeColsCost(len(cost), np.arange(len(cost)), cost)
    packed = sparse.csr_matrix(matrix)
    highs.addRows(len(low), low, high, packed.nnz, packed.indptr, packed.indices, packed.data)
    start = time.perf_counter()
    highs.run()
    seconds = time.perf_counter() - start
    solved = highs.getModelStatus() == highspy.HighsModelStatus.kOptimal
    return Answer(highs.getObjectiveValue() if solved else np.nan, seconds)


Solver = Callable[[Array, Array, Program], Answer]

# The ways to run each peer. The fastest that reaches the answer counts.
WAYS: dict[str, list[Solver]] = {
    "Clarabel": [partial(solve_clarabel, factorisation=way) for way in ("faer", "qdldl")],
    "HiGHS": [partial(solve_highs, solver=way) for way in ("simplex", "ipm")],
    "ECOS": [solve_ecos],
    "QOCO": [solve_qoco],
    "SCS": [solve_scs],
}


def best_seconds(
    ways: list[Solver], gamma: Array, b: Array, program: Program, objective: float
) -> float:
    """The least time in which a way comes within 1e-5 of the objective; infinite if none does."""
    best = np.inf
    for way in ways:
        answers = [way(gamma, b, program)]
        while sum(answer.seconds for answer in answers) < 0.02 and len(answers) < 9:
            answers.append(way(gamma, b, program))
        if abs(answers[0].objective - objective) <= 1e-5 * objective:
            best = min(best, float(np.median([answer.seconds for answer in answers])))
    return best
