import argparse
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from . import default_fit, fronts, large, paths, problems, rivals, solves, studies

SPEEDS = ["sparse", "shapes", "real", "studies", "default", "paths", "rivals", "fronts", "large"]
SECTIONS = [*SPEEDS, "million", "parts", "agreement", "accuracy", "selections", "intervals"]
RESPONSES = {
    "eyedata": "TRIM32",
    "gasoline": "octane",
    "riboflavin": "y",
    "communities": "ViolentCrimesPerPop",
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=SPEEDS)
    parser.add_argument("--seed", type=int, default=2027)
    parser.add_argument(
        "--data", type=Path, help=f"a folder with any of these CSV files: {', '.join(RESPONSES)}"
    )
    options = parser.parse_args()
    threadpool_limits(1)

    def random() -> np.random.Generator:
        return np.random.default_rng(options.seed)

    timings = []
    if "sparse" in options.only:
        timings += solves.sparse_answers(random())
    if "shapes" in options.only:
        timings += solves.other_shapes(random())
    if "real" in options.only and options.data:
        files = [file for file in sorted(options.data.iterdir()) if file.stem in RESPONSES]
        cases = (case for file in files for case in problems.real(file, RESPONSES[file.stem]))
        timings += solves.compare("Real data", cases)
    if timings:
        solves.worst(timings)
    if "studies" in options.only:
        studies.compare(random())
    if "default" in options.only:
        default_fit.speed(random())
    if "paths" in options.only:
        paths.lasso(random())
        paths.concave(random())
    if "rivals" in options.only:
        rivals.speed(random())
    if "fronts" in options.only:
        fronts.overhead(random())
    if "large" in options.only:
        large.wide(random())
        large.tables(random())
        large.moments(random())
    if "million" in options.only:
        large.million(random())
    if "accuracy" in options.only:
        default_fit.accuracy(random())
    if "selections" in options.only:
        default_fit.false_selections(random())
    if "intervals" in options.only:
        default_fit.coverage(random(), options.data)
    if "parts" in options.only:
        solves.parts(random())
    if "agreement" in options.only:
        solves.agreement(random())
        rivals.agreement(random())


main()
