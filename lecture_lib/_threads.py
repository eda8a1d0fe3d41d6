"""Keep NumPy's and SciPy's threads from fighting.

Each of their wheels carries its own BLAS, whose threads spin for a while after every call. A
loop that alternates between the two can run five times as slowly as it would on one thread.
"""

from contextlib import AbstractContextManager
from functools import cache
from pathlib import Path
from typing import Any


def scipy_on_one_thread() -> AbstractContextManager[Any]:
    """Within the block only NumPy, which has the large products, uses several threads."""
    return _scipys_own_blas().limit(limits=1)


@cache
def _scipys_own_blas() -> Any:
    import scipy.linalg
    from threadpoolctl import ThreadpoolController

    pools, home = ThreadpoolController(), str(Path(scipy.__file__).resolve().parent)
    files = [pool["filepath"] for pool in pools.info()]
    return pools.select(filepath=[file for file in files if file.startswith(home)])
