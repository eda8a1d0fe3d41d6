"""Class labels as targets."""

import numpy as np
from numpy.typing import ArrayLike

from lecture_lib._arrays import Array, finite, fits_in_memory, is_text, numbered, places, whole


def one_hot(labels: ArrayLike, classes: int | ArrayLike | None = None) -> Array:
    """Targets with a 1 in the column of each sample's class and 0 elsewhere.

    Class numbers count the columns from 0, and text labels get columns in sorted order. If a
    class may be missing from `labels`, give the `classes`: their number, or a list of them.
    """
    if classes is None and is_text(labels):
        classes = numbered(labels)[0]
    if classes is not None and np.ndim(classes):
        if len(numbered(classes, "classes")[0]) != np.size(classes):
            raise ValueError("classes must name each class once.")
        numbers, K = places(labels, classes), np.size(classes)
    else:
        if (
            is_text(labels)
            or (numbers := finite(labels, "labels")).min() < 0
            or np.any(numbers % 1)
        ):
            raise ValueError(
                "labels must be class numbers: 0, 1, 2 and so on. For others, list the "
                "classes, as in classes=[-1, 1]."
            )
        numbers = numbers.ravel() if numbers.shape[1:] == (1,) else numbers
        needed = int(numbers.max()) + 1
        K = whole(classes or needed, "classes", needed)  # type: ignore[arg-type]
    fits_in_memory(8 * numbers.size * K, f"{K:,} columns", "Number the classes 0, 1, 2, ...")
    return (numbers[..., None] == np.arange(K)).astype(float)
