"""Which classes a classifier mistakes for which: the confusion matrix."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from numpy.typing import ArrayLike

from lecture_lib._arrays import Array, finite, is_text, numbers_or_text, same_samples
from lecture_lib.datasets import one_hot
from lecture_lib.language import tr
from lecture_lib.viz.style import MODEL

_MISTAKES = LinearSegmentedColormap.from_list("mistakes", ["white", MODEL]).with_extremes(
    bad="#E4E4E4"
)


def confusion_matrix(
    labels: ArrayLike, guesses: ArrayLike, classes: int | ArrayLike | None = None
) -> Array:
    """counts[i, j] is the number of samples of class i that were taken for class j.

    Classes are in the order of `one_hot`: numbered from 0, or sorted if they are text. If one
    may be missing from both lists, give the `classes`: their number, or a list of them.
    """
    true, guessed = numbers_or_text(labels, "labels"), numbers_or_text(guesses, "guesses")
    if any(not each.ndim or each.size != len(each) for each in (true, guessed)):
        raise ValueError(
            f"labels and guesses have shapes {true.shape} and {guessed.shape}, but each needs "
            "one class per sample. For rows of outputs, pass Y.argmax(axis=1)."
        )
    if is_text(true) != is_text(guessed):
        raise ValueError(
            "labels and guesses must both be text, or both numbers. To name class numbers, "
            "use np.unique(labels)[numbers]."
        )
    same_samples(labels=len(true), guesses=len(guessed))
    rows, columns = np.split(one_hot(np.append(true, guessed), classes), 2)
    return (rows.T @ columns).astype(int)


def draw_confusion(ax: Axes, counts: ArrayLike) -> None:
    """A confusion matrix as a table.

    Only the mistakes are shaded by size: on a common scale, the diagonal would drown them.
    """
    table = finite(counts, "counts")
    if table.ndim != 2 or table.shape[0] != table.shape[1]:
        raise ValueError(
            f"counts has shape {table.shape}, but must be square. Use confusion_matrix."
        )
    K = len(table)
    mistakes = np.ma.masked_array(table, mask=np.eye(K, dtype=bool))
    ax.imshow(mistakes, _MISTAKES, vmin=0, vmax=mistakes.filled(0).max() or 1)
    for i, j in np.argwhere(table):
        ax.text(j, i, f"{table[i, j]:g}", ha="center", va="center", size=9)
    ax.set(xticks=range(K), yticks=range(K))
    ax.set(xlabel=tr("guessed class"), ylabel=tr("true class"))
    ax.tick_params(length=0)
    ax.spines[:].set(visible=True, color="#BBBBBB")
