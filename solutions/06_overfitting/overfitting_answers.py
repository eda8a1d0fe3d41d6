from statistics import fmean, stdev

import numpy as np


def patient_fold(patients, k, i):
    fold_of = {patient: place % k for place, patient in enumerate(sorted(set(patients)))}
    sets = [], []
    for row, patient in enumerate(patients):
        sets[fold_of[patient] == i].append(row)
    return sets


def held_out_error(X, d, training, test):
    lines = [np.polyfit(x[training], d[training], 1, full=True) for x in X.T]
    best = np.argmin([line[1][0] for line in lines])
    return fmean((np.polyval(lines[best][0], X[test, best]) - d[test]) ** 2)


def simplest(errors):
    best = min(errors.tolist(), key=fmean)
    limit = fmean(best) + stdev(best) / len(best) ** 0.5
    return [limit, next(m for m, row in enumerate(errors) if fmean(row) <= limit)]


ANSWERS = {
    "patient_fold": patient_fold,
    "leak": held_out_error,
    "simplest": simplest,
    "budget": {"held_out": 35, "order": 7},
}
