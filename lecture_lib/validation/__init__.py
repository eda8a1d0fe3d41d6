"""Keep the data that judge a model out of its fit: splits, folds and scaling."""

from lecture_lib.validation.scaler import Scaler
from lecture_lib.validation.splits import (
    Fold,
    Split,
    cross_validate,
    folds_in_time,
    k_fold,
    split_in_time,
    three_way_split,
)

__all__ = [
    "Fold",
    "Scaler",
    "Split",
    "cross_validate",
    "folds_in_time",
    "k_fold",
    "split_in_time",
    "three_way_split",
]
