import numpy as np


def daughters(X, d, w, b):
    a = [np.dot(x, w) + b for x in X]
    miss = np.where(np.array(a) > 0, 1, -1) - d
    return (miss == 2).astype(int), (miss == -2).astype(int), 1 + max(max(a), -min(a))


def mixed_groups(codes, d):
    return len({tuple(c) for c in codes[d > 0]} & {tuple(c) for c in codes[d < 0]})


def pool_scores(V, errors):
    return [sum(abs(np.cov(v, e)[0, 1]) for e in errors.T) * (len(V) - 1) for v in V.T]


ANSWERS = {
    "daughters": daughters,
    "faithful_bug": mixed_groups,
    "pool_scores": pool_scores,
    "be_the_candidate": {"steepness": 4.5, "centre": -0.35},
}

EQUIVALENT = {
    "daughters": dict.fromkeys(
        ["d < 0 → d <= 0", "d < 0 → d < 1", "d > 0 → d >= 0", "d > 0 → d > -1"],
        "The targets are ±1.",
    ),
    "faithful_bug": {
        "len(set(targets)) == 2 → len(set(targets)) >= 2": "There are only two targets.",
    },
    "pool_scores": dict.fromkeys(
        [
            "V - V.mean(axis=0) → V + V.mean(axis=0)",
            "V - V.mean(axis=0) → V",
            "V.mean(axis=0) → V.sum(axis=0)",
            "V.mean(axis=0) → V.mean()",
            "errors - errors.mean(axis=0) → errors + errors.mean(axis=0)",
            "errors - errors.mean(axis=0) → errors",
            "errors.mean(axis=0) → errors.sum(axis=0)",
            "errors.mean(axis=0) → errors.mean()",
        ],
        "The other factor is centred, so a shift of this one adds nothing to the sum.",
    ),
}
