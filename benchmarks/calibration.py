"""False alarms, power, time and memory of the default SNRF test.

python -m benchmarks.calibration [level] [outliers] [cost]
"""

import sys
import tracemalloc
import warnings
from functools import partial

import numpy as np
from sklearn.linear_model import RidgeCV

from benchmarks.timing import timed
from lecture_lib import datasets, snrf
from lecture_lib.estimators import SNRFRegressor

rng = np.random.default_rng(0)


def alarms(design, residuals, runs, designs=4):
    """The percentage of tests that find signal, over several random designs."""
    found = []
    for _ in range(designs):
        X = design()
        graph = snrf.multiscale(X)  # what snrf_test(X, e) builds
        found += [
            snrf.snrf_test(graph, residuals(X)).signal_left for _ in range(runs // designs)
        ]
    return f"{100 * np.mean(found):.1f}"


def white(X):
    return rng.standard_normal(len(X))


def level():
    print("| N | runs | 1 input | 2 inputs | 8 inputs |\n|---|---|---|---|---|")
    for N, runs in [(30, 6000), (200, 3000), (1000, 2000), (10_000, 1200)]:
        cells = []
        for n in (1, 2, 8):
            units = 100.0 ** np.arange(n)
            spread = alarms(lambda N=N, u=units: rng.random((N, len(u))) * u, white, runs)
            tied = alarms(
                lambda N=N, u=units: rng.integers(4, size=(N, len(u))) * u, white, runs
            )
            cells.append(f"{spread}; {tied}")
        print(f"| {N:,} | {runs:,} | {' | '.join(cells)} |", flush=True)
    print(
        "Percent of white noise taken for signal: continuous inputs; inputs of four values.\n"
    )

    for N, n in [(30, 1), (200, 1), (200, 2), (200, 8)]:
        rate = alarms(
            lambda N=N, n=n: rng.uniform(-1, 1, (N, n)),
            lambda X: np.exp(2 * X[:, 0]) * white(X),
            4000,
        )
        print(f"Noise of size exp(2x), N={N}, {n} inputs: {rate}% false alarms")
    time, acceleration = datasets.motorcycle()
    loudness = np.sqrt(np.convolve(np.diff(acceleration, prepend=0) ** 2, np.ones(11), "same"))
    rate = alarms(lambda: time, lambda X: loudness * white(X), 4000)
    print(f"The motorcycle data's times and local noise: {rate}% false alarms")
    rate = alarms(
        lambda: rng.uniform(-1, 1, 200),
        lambda x: np.sin(np.pi * x) / np.sqrt(2) + white(x),
        2000,
        20,
    )
    print(f"A sine of half the noise's size, N=200: {rate}% detected\n")


def outliers():
    """SNRFRegressor's test error over ridge's, when some of 150 targets near 1 are wrong."""
    print("| Wrong targets | 1 input | 3 inputs | 8 inputs |\n|---|---|---|---|")
    for wrong in [], [3], [5], [100], [100] * 5:
        cells = []
        for n in (1, 3, 8):
            ratios, named = [], []
            for _ in range(30):
                X = rng.uniform(-1, 1, (1150, n))
                d = 1 + 0.5 * np.sin(2 * X[:, 0]) + 0.1 * white(X)
                d[: len(wrong)] = wrong
                ours, ridge = SNRFRegressor(random_state=rng), RidgeCV(np.logspace(-3, 4, 15))
                with warnings.catch_warnings(action="ignore"):
                    Y = [m.fit(X[:150], d[:150]).predict(X[150:]) for m in (ours, ridge)]
                ratios.append(np.divide(*np.mean((Y - d[150:]) ** 2, axis=1)))
                named.append(ours.outliers_.tolist() == [*range(len(wrong))])
            cells.append(f"{np.median(ratios):.2g}; {max(ratios):.2g}; {sum(named)}")
        print(f"| {', '.join(map(str, wrong)) or 'none'} | {' | '.join(cells)} |", flush=True)
    print("Median ratio; worst ratio; runs of 30 that named exactly the wrong rows.\n")


def cost():
    print("| Rows | Inputs | Seconds | MB |\n|---|---|---|---|")
    sizes = [(10_000, 2), (100_000, 2), (300_000, 2), (20_000, 8)]
    for N, n in [*sizes, (2000, 20), (20_000, 20), (60_000, 20)]:
        job = partial(snrf.snrf_test, rng.normal(size=(N, n)), rng.normal(size=N))
        seconds, _ = timed(job)
        tracemalloc.start()
        job()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        print(f"| {N:,} | {n} | {seconds:.2g} | {peak / 1e6:,.0f} |", flush=True)


if __name__ == "__main__":
    for study in level, outliers, cost:
        if study.__name__ in sys.argv[1:] or not sys.argv[1:]:
            study()
