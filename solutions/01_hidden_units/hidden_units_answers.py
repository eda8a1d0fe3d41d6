import numpy as np


def forward(X, layers):
    (W, b), *rest = layers
    a = np.einsum("ni,ij->nj", X, W) + b
    return forward(np.tanh(a), rest) if rest else a.tolist()


def collapse(layers):
    if len(layers) == 1:
        return list(layers[0])
    (W, b), (V, c) = layers[0], collapse(layers[1:])
    return [W.dot(V), b.dot(V) + c]


def search(E, w, indices, nudges):
    for i, nudge in zip(indices, nudges, strict=True):
        before = E(w)
        w[i] += nudge
        if E(w) >= before:
            w[i] -= nudge
    return w


ANSWERS = {
    "forward": forward,
    "collapse": collapse,
    "nudge_bug": search,
    "wedge": {"b": 2.4, "w1": np.float64(0.9), "w2": -1.7},
}

EQUIVALENT = {
    "nudge_bug": {
        "E(trial) < lowest → E(trial) <= lowest": "Open: whether a tie is the lowest so far.",
    },
}
