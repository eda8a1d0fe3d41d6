"""All 70,000 MNIST digits, for those who ask: from a folder, or downloaded once.

The data are by Yann LeCun, Corinna Cortes and Christopher Burges, from NIST's databases.
"""

import gzip
import hashlib
import json
import zlib
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from lecture_lib._arrays import Array
from lecture_lib._files import course_root

MIRRORS = (
    "https://ossci-datasets.s3.amazonaws.com/mnist/",
    "https://storage.googleapis.com/cvdf-datasets/mnist/",
)


class Checksums(NamedTuple):
    """MD5 sums. A copy that was compressed anew keeps only the second."""

    packed: str
    unpacked: str


FILES = {
    "train-images-idx3-ubyte": Checksums(
        "f68b3c2dcbeaaa9fbdd348bbdeb94873", "6bbc9ace898e44ae57da46a324031adb"
    ),
    "train-labels-idx1-ubyte": Checksums(
        "d53e105ee54ea40749a09fcbcd1e9432", "a25bea736e30d166cdddb491f175f624"
    ),
    "t10k-images-idx3-ubyte": Checksums(
        "9fb629c4189551a2d022fa330f9573f3", "2646ac647ad5339dbf082846283269ea"
    ),
    "t10k-labels-idx1-ubyte": Checksums(
        "ec29112dd5afa0611ce80d1b7f02629c", "27ae3e4e09519cfbb04c329615203637"
    ),
}


def mnist(
    folder: str | PathLike[str] | None = None,
    *,
    test: bool = False,
    mirrors: Sequence[str] | None = None,
    cache: str | PathLike[str] | None = None,
) -> tuple[Array, Array]:
    """The 60,000 training digits, or the 10,000 to `test`: X from 0 to 1, and labels.

    X is like that of `digits()`, but in single precision. Given a `folder` with the original
    files, packed (.gz) or not, this never uses the network. Otherwise it downloads them (12 MB
    in all) from the first of the `mirrors` that works, into `cache`, by default the user's own
    cache folder, where later calls find them. Checksums are verified on every call.
    """

    def read(name: str, header: int) -> Array:
        if folder is None:
            path = _download(name, MIRRORS if mirrors is None else mirrors, cache)
        else:
            path = _find(name, Path(folder).expanduser())
        return np.frombuffer(_verified(path, FILES[name].unpacked), np.uint8, offset=header)

    part = "t10k" if test else "train"
    pixels = read(f"{part}-images-idx3-ubyte", header=16).reshape(-1, 784)
    return pixels / np.float32(255), read(f"{part}-labels-idx1-ubyte", header=8).astype(int)


def full_size_results() -> dict[str, Any]:
    """Our own runs on all of MNIST: for each, its `settings` and every seed's test `errors`.

    A run of several seeds also has the `committee_errors` of their averaged outputs.
    """
    return json.loads((course_root() / "data" / "mnist_results.json").read_text("utf-8"))


def _find(name: str, folder: Path) -> Path:
    for path in (folder / f"{name}.gz", folder / name):
        if path.is_file():
            return path
    raise FileNotFoundError(
        f"There is no {name}.gz or {name} in {folder}. Name the folder that holds the four "
        "MNIST files, or name none to have them downloaded."
    )


def _download(name: str, mirrors: Sequence[str], cache: str | PathLike[str] | None) -> Path:
    """Pooch keeps a download only if its checksum is right, and replaces a damaged copy."""
    import pooch  # slow to import, and only a download needs it

    cache = Path(cache or pooch.os_cache("lecture_lib") / "mnist").expanduser()
    file, checksum = f"{name}.gz", f"md5:{FILES[name].packed}"
    problems = []
    for mirror in [mirrors] if isinstance(mirrors, str) else mirrors:
        url = f"{mirror.rstrip('/')}/{file}"
        try:
            return Path(pooch.retrieve(url, checksum, file, cache, progressbar=True))
        except (OSError, ValueError) as error:
            problems.append(f"\n- {url}: {error}")
        if (cache / file).is_file():  # it is damaged, or there would have been no download
            (cache / file).unlink()
    raise OSError(
        f"{file} could not be downloaded whole. Check your connection and try again, or copy "
        "the four MNIST files into a folder and call mnist(folder). The bundled digits() "
        f"need no network.{''.join(problems)}"
    )


def _verified(path: Path, checksum: str) -> bytes:
    content = path.read_bytes()
    try:
        content = gzip.decompress(content) if content.startswith(b"\x1f\x8b") else content
    except (EOFError, OSError, zlib.error) as error:
        raise ValueError(f"{path} is cut short or damaged ({error}). Copy it again.") from None
    if hashlib.md5(content, usedforsecurity=False).hexdigest() != checksum:
        raise ValueError(
            f"{path} has the wrong checksum: it is cut short, damaged, or not the original "
            "MNIST file. Copy it again."
        )
    return content
