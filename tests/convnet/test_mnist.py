"""Loading full MNIST, with small stand-ins for its files and a server on loopback."""

import gzip
import json
import socket
from dataclasses import asdict, replace
from hashlib import md5
from http.server import BaseHTTPRequestHandler, HTTPServer
from importlib import import_module
from threading import Thread

import numpy as np
import pytest

from benchmarks import mnist as benchmark
from lecture_lib.datasets import digits
from lecture_lib.datasets.mnist import FILES, Checksums, full_size_results, mnist

X, LABELS = (array[:50] for array in digits())
PIXELS = np.round(255 * X).astype(np.uint8)
IMAGES = "train-images-idx3-ubyte"
CONTENT = {
    IMAGES: bytes(16) + PIXELS[:30].tobytes(),
    "train-labels-idx1-ubyte": bytes(8) + bytes(LABELS[:30].tolist()),
    "t10k-images-idx3-ubyte": bytes(16) + PIXELS[30:].tobytes(),
    "t10k-labels-idx1-ubyte": bytes(8) + bytes(LABELS[30:].tolist()),
}
PACKED = {name: gzip.compress(content) for name, content in CONTENT.items()}


@pytest.fixture(autouse=True)
def cache(monkeypatch, tmp_path):
    """No test can reach the real mirrors, a proxy or the user's cache."""
    for name, content in CONTENT.items():
        sums = Checksums(md5(PACKED[name]).hexdigest(), md5(content).hexdigest())
        monkeypatch.setitem(FILES, name, sums)
    monkeypatch.setattr(import_module("lecture_lib.datasets.mnist"), "MIRRORS", ())
    monkeypatch.setattr("pooch.os_cache", lambda _: tmp_path / "cache")
    monkeypatch.setenv("no_proxy", "*")
    return tmp_path / "cache" / "mnist"


class Mirror(BaseHTTPRequestHandler):
    """Serves /BEHAVIOUR/FILE."""

    def do_GET(self):
        self.server.requests.append(self.path)
        _, behaviour, file = self.path.split("/")
        whole = PACKED[file.removesuffix(".gz")]
        body = {"cut": whole[:99], "short": whole[:99], "wrong": whole[::-1]}.get(
            behaviour, whole
        )
        self.send_response(404 if behaviour == "missing" else 200)
        self.send_header("Content-Length", str(len(whole if behaviour == "cut" else body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with HTTPServer(("127.0.0.1", 0), Mirror) as server:
        server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}"
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def folder(tmp_path):
    for name, content in CONTENT.items():
        (tmp_path / f"{name}.gz").write_bytes(gzip.compress(content, compresslevel=1))
    return tmp_path


def test_it_is_downloaded_once(server, cache):
    for _ in range(2):
        images, labels = mnist(mirrors=[f"{server.url}/good/"])
        np.testing.assert_allclose(images, X[:30], atol=1e-7)
        assert (images.dtype, labels.tolist()) == (np.float32, LABELS[:30].tolist())
    assert len(server.requests) == len(list(cache.iterdir())) == 2


@pytest.mark.parametrize("behaviour", ["cut", "short", "wrong", "missing"])
def test_a_bad_download_is_explained_and_leaves_nothing(behaviour, server, cache):
    with pytest.raises(OSError, match=f"(?s)could not be downloaded.*/{behaviour}/{IMAGES}"):
        mnist(mirrors=[f"{server.url}/{behaviour}"])
    assert not list(cache.iterdir())


def test_no_network_is_explained_and_leaves_no_damaged_file(cache):
    cache.mkdir(parents=True)
    (cache / f"{IMAGES}.gz").write_bytes(PACKED[IMAGES][:99])
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))  # ours, and not listening
        with pytest.raises(OSError, match="Check your connection"):
            mnist(mirrors=[f"http://127.0.0.1:{deaf.getsockname()[1]}"])
    assert not list(cache.iterdir())


def test_the_next_mirror_is_tried_and_a_damaged_copy_replaced(server, tmp_path):
    (tmp_path / f"{IMAGES}.gz").write_bytes(b"rubbish")
    mnist(mirrors=[f"{server.url}/wrong", f"{server.url}/good"], cache=tmp_path)
    assert (tmp_path / f"{IMAGES}.gz").read_bytes() == PACKED[IMAGES]


def test_a_folder_may_hold_repacked_or_unpacked_files(folder):
    name = "t10k-labels-idx1-ubyte"
    (folder / f"{name}.gz").unlink()
    (folder / name).write_bytes(CONTENT[name])
    images, labels = mnist(folder, test=True)
    np.testing.assert_allclose(images, X[30:], atol=1e-7)
    assert labels.tolist() == LABELS[30:].tolist()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (PACKED[IMAGES][:99], "cut short"),
        (gzip.compress(b"other"), "checksum"),
        (b"", "checksum"),
    ],
    ids=["truncated", "another file", "empty"],
)
def test_a_bad_file_in_a_folder_is_explained_and_left_alone(content, message, folder):
    path = folder / f"{IMAGES}.gz"
    path.write_bytes(content)
    with pytest.raises(ValueError, match=message):
        mnist(folder)
    assert path.read_bytes() == content


def test_a_folder_without_the_files_is_explained(tmp_path):
    with pytest.raises(FileNotFoundError, match=f"no {IMAGES}.gz"):
        mnist(tmp_path)


def test_the_benchmark_records_every_run(folder, monkeypatch):
    quick = {name: replace(each, epochs=1, seeds=2) for name, each in benchmark.RUNS.items()}
    monkeypatch.setattr(benchmark, "RUNS", quick)
    benchmark.main(["--folder", str(folder), "--out", str(folder / "out.json")])
    results = json.loads((folder / "out.json").read_text())
    assert {name: len(each["errors"]) for name, each in results.items()} == dict.fromkeys(
        quick, 2
    )


def test_settings_are_tried_without_the_test_set(folder, monkeypatch):
    monkeypatch.setattr(benchmark, "VALIDATION_SIZE", 10)
    for path in folder.glob("t10k*"):
        path.unlink()
    command = ["modern", "--folder", str(folder), "--out", str(folder / "out.json")]
    benchmark.main([*command, "--set", "epochs=1", "--validate"])
    with pytest.raises(SystemExit, match="2"):
        benchmark.main([*command, "--set", "epochs=1"])
    assert not (folder / "out.json").exists()


def test_the_stored_results_belong_to_the_present_settings():
    stored = full_size_results()
    assert {name: each["settings"] for name, each in stored.items()} == {
        name: asdict(settings) for name, settings in benchmark.RUNS.items()
    }
