"""Very wide and very tall files through the command, and the distance to the core's limits."""

import json
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.linalg.blas import dsyrk

from .designs import Random
from .ours import ROOT
from .problems import Array

ERROR_VAR = 0.2
EFFECTS = 5


@dataclass(frozen=True)
class Run:
    result: dict[str, Any]
    seconds: float  # From the command's start to its exit.
    megabytes: float


def command(*words: object) -> Run:
    line = ["/usr/bin/time", "--format=%M", ROOT / "build/bin/eiv", *words, "--json", "--threads=1"]
    start = time.perf_counter()
    done = subprocess.run(list(map(str, line)), capture_output=True, check=True)
    seconds = time.perf_counter() - start
    return Run(json.loads(done.stdout), seconds, int(done.stderr.split()[-1]) * 1024 / 1e6)


def quickest(*words: object) -> Run:
    return min((command(*words) for _ in range(3)), key=lambda run: run.seconds)


def least_seconds(call: Callable[[], object], repeats: int = 3) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return min(times)


def draw(random: Random, n: int, p: int) -> tuple[Array, Array]:
    """Independent columns of variance one, of which the first few matter."""
    z = random.standard_normal((n, p))
    x = (1 - ERROR_VAR) ** 0.5 * z[:, :EFFECTS]
    z[:, :EFFECTS] = x + ERROR_VAR**0.5 * random.standard_normal(x.shape)
    return z, x.sum(axis=1) + 0.3 * random.standard_normal(n)


def saved(folder: str, z: Array, y: Array) -> list[str]:
    np.save(f"{folder}/z.npy", z)
    np.save(f"{folder}/y.npy", y)
    return [f"{folder}/z.npy", f"--response={folder}/y.npy", f"--error-var={ERROR_VAR}"]


def l12inf(tau: str) -> list[str]:
    rest = ["--tau2=0.05", "--tau-inf=0.05", "--lambda2=1", "--lambda-inf=1"]
    return ["--method=l12inf", f"--tau={tau}", *rest]


def wide(random: Random) -> None:
    z, y = draw(random, 400, 80_000)
    one_pass = least_seconds(lambda: y @ z)
    print(f"\n400 x 80,000 from .npy; a pass by OpenBLAS takes {one_pass * 1e3:.1f} ms")
    for order, matrix in (("rows", z), ("columns", np.asfortranarray(z))):
        with tempfile.TemporaryDirectory() as folder:
            data = saved(folder, matrix, y)
            for name, words in {
                "one l12inf fit": ["fit", *data, *l12inf("0.3")],
                "a grid of 128": ["grid", *data, *l12inf("log:0.6:0.3:128")],
                "the default fit": ["fit", *data],
            }.items():
                run = quickest(*words)
                print(
                    f"by {order:8}{name:17}{run.seconds:7.3f} s{run.seconds / one_pass:6.0f} passes"
                    f"{run.megabytes * 1e6 / z.nbytes:6.2f} times the data in memory",
                    flush=True,
                )


def million(random: Random) -> None:
    with tempfile.TemporaryDirectory() as folder:
        run = command("fit", *saved(folder, *draw(random, 500, 1_000_000)))
    chosen = ", ".join(run.result["fits"][0]["coefficients"])
    print(f"\n500 x 1,000,000, the default fit: {run.seconds:.1f} s and {run.megabytes:.0f} MB")
    print(f"It chose {chosen}; the first {EFFECTS} have effects")


def tables(random: Random) -> None:
    print("\nA CSV file with six decimals, the default fit (seconds)")
    for n, p in ((20, 6), (200_000, 100)):
        z, y = draw(random, n, p)
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder) / "data.csv"
            header = ",".join(["y", *(f"z{j}" for j in range(p))])
            np.savetxt(file, np.column_stack([y, z]), "%.6f", ",", header=header, comments="")
            run = quickest("fit", file, "--response=y", f"--error-var={ERROR_VAR}")
            peer = least_seconds(partial(pd.read_csv, file))
        print(
            f"{n} x {p}: {run.seconds:.3g} in all, with {run.megabytes:.0f} MB; "
            f"reading {run.result['seconds']['read']:.3g}, and pandas {peer:.3g}"
        )


def moments(random: Random) -> None:
    print("\nCentred moments beside OpenBLAS's syrk alone (milliseconds)")
    for n, p in ((2_000, 2_000), (50_000, 200)):
        z, y = draw(random, n, p)
        z = np.asfortranarray(z)
        with tempfile.TemporaryDirectory() as folder:
            ours = quickest("fit", *saved(folder, z, y), *l12inf("0.3")).result["seconds"][
                "moments"
            ]
        peer = least_seconds(partial(dsyrk, 1.0, z, trans=1))
        print(
            f"{n} x {p}: eiv {ours * 1e3:.0f}, syrk {peer * 1e3:.0f}: {peer / ours:.0%} of its rate"
        )
