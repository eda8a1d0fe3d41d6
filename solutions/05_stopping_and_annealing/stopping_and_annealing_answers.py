import math

import numpy as np


def stop_epoch(errors, change, patience):
    best = 0
    for epoch in range(len(errors)):
        if errors[best] - errors[epoch] > change:
            best = epoch
        if epoch - best >= patience:
            break
    return epoch


def metropolis(E, w, trial, T, u):
    for s in range(len(w)):
        rise = E(trial[s]) - E(w[s])
        if rise <= 0 or (T[s] > 0 and u[s] < math.exp(-rise / T[s])):
            w[s] = trial[s]
    return w, [E(row) for row in w]


def knockout(train, E, w):
    w = train(w)
    return (
        w[0] if len(w) == 1 else knockout(train, E, np.array(sorted(w, key=E)[: len(w) // 2]))
    )


ANSWERS = {
    "patience": stop_epoch,
    "metropolis": metropolis,
    "knockout_bug": knockout,
    "one_rule": {"patience": 500, "change": 0.02},
}

EQUIVALENT = {
    "patience": {
        "range(1, len(errors)) → range(1, len(errors) - 1)": "The last epoch is the default.",
        "waited == patience → waited >= patience": "The count rises in steps of one.",
    },
    "metropolis": {
        "E(trial) - E(w) <= -T * np.log(u) → E(trial) - E(w) < -T * np.log(u)": (
            "Open: a level move at T = 0. Rounding would decide any other tie."
        ),
    },
    "knockout_bug": {
        "while len(w) > 1: → for _ in range(4):": "There are at most 16 runs.",
        "train(w)[0] → train(w)[-1]": "One run is left.",
    },
}
