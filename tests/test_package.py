import os
import subprocess
import sys

import pytest


def test_the_mathematics_loads_no_drawing_widgets_or_scikit_learn():
    parts = [
        "backprop",
        "convnet",
        "datasets",
        "ensembles",
        "growing",
        "lssvm",
        "pruning",
        "snrf",
        "vc",
        "wlsq",
    ]
    code = (
        "".join(f"import lecture_lib.{part}; " for part in parts)
        + "import sys; print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "lecture_lib.backprop" in loaded
    assert not {"matplotlib", "ipywidgets", "sklearn", "tqdm"} & set(loaded)


@pytest.mark.parametrize(("asked", "threads"), [({}, 1), ({"OPENBLAS_NUM_THREADS": "2"}, 2)])
def test_setup_chooses_one_thread_unless_the_user_has_chosen(asked, threads):
    code = """
from lecture_lib.course import setup
setup()
import scipy.linalg, threadpoolctl
print(*{p["num_threads"] for p in threadpoolctl.threadpool_info() if "openblas" in p["prefix"]})
"""
    environment = {
        k: v for k, v in os.environ.items() if not k.endswith("_NUM_THREADS")
    } | asked
    found = subprocess.check_output([sys.executable, "-c", code], env=environment).split()
    if not found:
        pytest.skip("this NumPy does not use OpenBLAS")
    assert [*map(int, found)] == [min(threads, os.cpu_count())]


def test_the_command_starts_without_the_slow_imports():
    code = "import sys, lecture_tools.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"nbformat", "matplotlib", "scipy"} & set(loaded)
