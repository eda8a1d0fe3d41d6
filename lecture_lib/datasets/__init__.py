"""The data of the lessons: generated where there is a formula, bundled where it is real."""

from lecture_lib.datasets import groups
from lecture_lib.datasets.arm import ROBOT_ARM
from lecture_lib.datasets.bundled import digits, motorcycle, ripley, sunspots
from lecture_lib.datasets.concrete import CONCRETE, INGREDIENTS
from lecture_lib.datasets.groups import copies, matching, split_by_group
from lecture_lib.datasets.labels import one_hot
from lecture_lib.datasets.mnist import full_size_results, mnist
from lecture_lib.datasets.monks import MONKS_INPUTS, monks, monks_sample
from lecture_lib.datasets.problems import PROBLEMS, Problem
from lecture_lib.datasets.series import mackey_glass, windows
from lecture_lib.datasets.synthetic import parity, small_spirals, two_spirals, xor
from lecture_lib.datasets.tables.encoding import Encoding
from lecture_lib.datasets.tables.reader import read_table
from lecture_lib.datasets.tables.table import Table

__all__ = [
    "CONCRETE",
    "INGREDIENTS",
    "MONKS_INPUTS",
    "PROBLEMS",
    "ROBOT_ARM",
    "Encoding",
    "Problem",
    "Table",
    "copies",
    "digits",
    "full_size_results",
    "groups",
    "mackey_glass",
    "matching",
    "mnist",
    "monks",
    "monks_sample",
    "motorcycle",
    "one_hot",
    "parity",
    "read_table",
    "ripley",
    "small_spirals",
    "split_by_group",
    "sunspots",
    "two_spirals",
    "windows",
    "xor",
]
