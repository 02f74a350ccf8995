import hashlib
import re
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pandas as pd
import pytest

import fdrbench
from fdrbench.datasets import loaders, sources


@pytest.fixture
def publisher(tmp_path, monkeypatch, people):
    """A local server that stands where FEBRL's publisher does, with the paths that it has been asked for."""
    folder, asked = tmp_path / "site", []
    folder.mkdir()

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            asked.append(self.path)

    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    files = []
    for name, records in (("a.csv", people.a), ("b.csv", people.b)):
        records = records.set_index("rec-" + records["id"].astype(str)).rename(columns={"town": "state"})
        records[["given_name", "surname", "state"]].to_csv(folder / name, index_label="rec_id")
        sha256 = hashlib.sha256((folder / name).read_bytes()).hexdigest()
        files.append({"name": name, "url": f"http://127.0.0.1:{server.server_port}/{name}", "sha256": sha256})
    monkeypatch.setitem(sources.sources()["febrl"], "files", files)
    monkeypatch.setenv("FDRBENCH_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield folder, asked
    server.shutdown()
    server.server_close()


def test_every_source_has_a_loader_terms_and_pinned_files():
    listed = fdrbench.datasets.catalogue()
    assert len(listed) >= 8 and listed.drop(columns="cached").map(len).to_numpy().all()
    for name, source in sources.sources().items():
        assert callable(getattr(loaders, name))
        for file in source["files"]:
            assert file["url"].startswith("https://") and re.fullmatch("[0-9a-f]{64}", file["sha256"])
            assert "github" not in file["url"] or re.search("/[0-9a-f]{40}/", file["url"])


def test_a_source_is_downloaded_when_asked_for_and_only_once(publisher, command, people):
    _, asked = publisher
    assert "febrl" in command("datasets").stdout and not fdrbench.datasets.catalogue().loc["febrl", "cached"]
    assert "is not in the cache" in command("datasets", "febrl", "--offline").stderr and asked == []
    data = fdrbench.datasets.load("febrl")
    assert data.a["id"].isin(data.b["id"]).sum() == len(people.truth)
    assert "Cite: Christen" in command("datasets", "febrl", "--offline", "--out", "files").stdout
    assert len(pd.read_csv("files/b.csv")) == len(people.b) and asked == ["/a.csv", "/b.csv"]


def test_a_changed_or_absent_file_is_refused_and_not_kept(publisher):
    folder, _ = publisher
    (folder / "a.csv").write_text("rec_id\n1\n")
    with pytest.raises(fdrbench.InputError, match="is not the file that fdrbench knows"):
        fdrbench.datasets.load("febrl")
    (folder / "a.csv").unlink()
    with pytest.raises(fdrbench.InputError, match=r"Cannot download a\.csv"):
        fdrbench.datasets.load("febrl")
    assert list((sources.cache_folder() / "febrl").iterdir()) == []


def test_a_damaged_cache_is_noticed_and_mended(publisher):
    first = fdrbench.datasets.load("febrl")
    (sources.cache_folder() / "febrl/b.csv").write_text("cut short")
    with pytest.raises(fdrbench.InputError, match="is damaged in the cache"):
        fdrbench.datasets.load("febrl", download=False)
    assert fdrbench.datasets.load("febrl").b.equals(first.b) and len(publisher[1]) == 3


def test_a_study_names_a_source(publisher):
    runs = fdrbench.compare({"data": {"dataset": "febrl"}, "repeats": 1, "store": False}).runs
    assert runs["data"].tolist() == ["febrl"] and 0 < runs["true_fdr"].iloc[0] < 1
    with pytest.raises(fdrbench.InputError, match="choose from abt_buy, artists"):
        fdrbench.compare({"data": {"dataset": "fbrl"}, "store": False})


def test_the_hashes_and_the_loader_fit_the_real_files(data, tmp_path, monkeypatch):
    monkeypatch.setenv("FDRBENCH_CACHE", str(tmp_path))
    (tmp_path / "febrl").mkdir()
    for side in "ab":
        shutil.copy(data / f"febrl4{side}.csv", tmp_path / f"febrl/dataset4{side}.csv")
    files = fdrbench.datasets.load("febrl", download=False)
    assert files.a["id"].isin(files.b["id"]).sum() == 5000
