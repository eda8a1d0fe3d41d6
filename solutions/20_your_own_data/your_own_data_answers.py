import statistics

import numpy as np


def fill_gaps(X_training, X_new):
    filled, flags = [], []
    for old, new in zip(X_training.T, X_new.T, strict=True):
        known = [x for x in old if not np.isnan(x)]
        filled.append(np.nan_to_num(new, nan=statistics.median(known)))
        if len(known) < len(old):
            flags.append(np.isnan(new))
    return np.transpose(filled + flags)


def linked_groups(patient, device):
    reach = np.equal.outer(patient, patient) | np.equal.outer(device, device)
    for _ in patient:
        reach = reach @ reach
    return [list(row).index(True) for row in reach]


def leads(labels, A, B, draws):
    return (1.0 * (labels == A) - (labels == B))[draws].mean(axis=1)


ANSWERS = {
    "fill_gaps": fill_gaps,
    "linked_groups": linked_groups,
    "bootstrap_bug": leads,
    "honest_folds": {"gap": 2, "block": 12},
}

EQUIVALENT = {
    "linked_groups": {
        "range(len(group)) → range(1, len(group))": "N rows are joined by N − 1 links.",
        "range(len(group)) → range(len(group) - 1)": "N rows are joined by N − 1 links.",
        "range(len(group)) → range(len(group) + 1)": "One more pass changes nothing.",
        "range(len(group)) → range(1, len(group)) (2)": "Row 0 is always in group 0.",
    },
}
