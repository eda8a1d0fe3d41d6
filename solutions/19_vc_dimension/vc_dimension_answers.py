from math import comb

import numpy as np


def dimension(table):
    """Either the first point is left out, or both of its labels go with every labelling."""

    def shattered(rows):
        if not rows:
            return set()
        if rows == {()}:
            return {()}
        off, on = ({row[1:] for row in rows if row[0] == label} for label in (0, 1))
        both = shattered(off) & shattered(on)
        return {(0, *s) for s in shattered(off | on)} | {(1, *s) for s in both}

    return max(map(sum, shattered(set(map(tuple, table.tolist())))))


def gap(N, dimension, risk):
    count = float(sum(comb(2 * N, i) for i in range(dimension + 1)))
    return np.sqrt(8 * (np.log(4) + np.log(count) - np.log(risk)) / N)


ANSWERS = {
    "dimension": dimension,
    "unions": lambda k, N: sum(comb(N, i) for i in range(2 * k + 1)),
    "gap_bug": gap,
    "one_weight": {"w": 143},
}

EQUIVALENT = {
    "dimension": {
        "range(1, len(points) + 1) → range(0, len(points) + 1)": "The empty set is shattered.",
    },
}
