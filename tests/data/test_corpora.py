import hashlib
from collections import Counter
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread
from types import SimpleNamespace

import pytest

from spacy_absa.data import corpora
from spacy_absa.data.corpora import CORPORA, fetch
from spacy_absa.data.datasets import load_dataset, load_test_records
from spacy_absa.data.labelled.formats import read_labelled
from spacy_absa.data.splits import text_key

CONTENT = b"the whole file"
# The list counted, then texts and labels outside the test set, then in it. They are
# the counts of the files, less exact repeats.
COUNTS = {
    "rest14": ("terms", 3041, 3693, 800, 1134),
    "lap14": ("terms", 3045, 2358, 800, 654),
    "rest15": ("opinions", 1315, 1654, 685, 845),
    "lap15": ("triples", 1739, 1974, 761, 949),
    "rest16": ("opinions", 2000, 2507, 676, 859),
    "lap16": ("triples", 2500, 2909, 808, 801),
    "rest16-es": ("opinions", 2070, 2720 - 6, 881, 1072 - 5),
    "mams": ("terms", 4297 + 500, 11186 + 1332, 500, 1336),
    "mams-acsa": ("triples", 3149 + 400, 7090 + 888, 400, 901),
    "vlsp-hotel": ("triples", 3000 + 2000, 13949 - 1 + 7111, 600, 2584),
    "vlsp-restaurant": ("triples", 2961 + 1290, 9297 + 3443, 500, 2419),
    "zh-camera": ("terms", 1595 - 47, 1595 - 47, 578 - 13, 578 - 13),
    "zh-car": ("terms", 867 - 65, 867 - 65, 285, 285),
    "zh-notebook": ("terms", 465 - 8, 465 - 8, 155 - 1, 155 - 1),
    "zh-phone": ("terms", 1831 - 76, 1831 - 76, 653 - 18, 653 - 18),
    "asqp-rest15": ("opinions", 834 + 209, 1354 + 347 - 2, 537, 795),
    "asqp-rest16": ("opinions", 1264 + 316, 1989 + 507 - 2, 544, 799),
    "acos-restaurant": ("opinions", 1530 + 171, 2484 + 261 - 3, 583, 916),
    "acos-laptop": ("opinions", 2934 + 326, 4172 + 440 - 10, 816, 1161 - 5),
    "dmaste": ("opinions", 7524 - 2471, 28233 - 9101 - 4, 2471, 9101 - 1),
}


@pytest.fixture
def server(monkeypatch, tmp_path):
    """A loopback server that stands in for the host of `set/a.txt`."""
    reply = SimpleNamespace(body=CONTENT, status=200, requests=0)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            reply.requests += 1
            self.send_response(reply.status)
            self.send_header("Content-Length", str(len(CONTENT)))
            self.end_headers()
            self.wfile.write(reply.body)

    with HTTPServer(("127.0.0.1", 0), Handler) as httpd:
        entry = (
            hashlib.sha256(CONTENT).hexdigest(),
            f"http://127.0.0.1:{httpd.server_port}/a",
        )
        monkeypatch.setattr(corpora, "_registry", lambda: {"set/a.txt": entry})
        monkeypatch.setenv("SPACY_ABSA_DATA", str(tmp_path))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        Thread(target=httpd.serve_forever, args=[0.01]).start()
        yield reply
        httpd.shutdown()


def test_a_file_is_downloaded_once_and_again_if_damaged(server):
    assert fetch("set/a.txt").read_bytes() == CONTENT
    fetch("set/a.txt").write_bytes(b"damaged")
    assert server.requests == 1
    assert fetch("set/a.txt").read_bytes() == CONTENT


@pytest.mark.parametrize(
    "status, body",
    [(200, CONTENT[:5]), (200, CONTENT.upper()), (404, CONTENT)],
    ids=["interrupted", "corrupt", "gone"],
)
def test_a_failed_download_leaves_nothing(server, tmp_path, status, body):
    server.status, server.body = status, body
    with pytest.raises(OSError, match="set/a.txt is missing"):
        fetch("set/a.txt")
    assert list((tmp_path / "set").iterdir()) == []


def test_with_no_network_the_error_says_what_to_put_where(
    server, tmp_path, monkeypatch
):
    def offline(*args, **kwargs):
        raise ConnectionError("Network is unreachable")

    monkeypatch.setattr("requests.get", offline)
    with pytest.raises(OSError, match="Download http://127.0.0.1") as caught:
        fetch("set/a.txt")
    assert str(tmp_path / "set" / "a.txt") in str(caught.value)


def test_every_file_is_pinned_to_a_commit_and_a_checksum():
    used = {
        name
        for corpus in CORPORA.values()
        for names in corpus.files.values()
        for name in names
        if not name.startswith(("starter/", "everyday/"))
    }
    assert used <= set(corpora._registry())
    for checksum, url in corpora._registry().values():
        assert (len(checksum), len(url.split("/")[5])) == (64, 40)


def test_the_starter_corpus_includes_every_bundled_file():
    names = CORPORA["starter"].files["train"]
    assert set(map(fetch, names)) == set(fetch(names[0]).parent.glob("*.jsonl"))


@pytest.mark.parametrize("name", COUNTS)
def test_counts(benchmark_data, name):
    key, *expected = COUNTS[name]
    splits = load_dataset(name).splits
    counts = []
    for records in (splits["train"] + splits["dev"], splits["test"]):
        counts += [len(records), sum(len(record[key]) for record in records)]
    assert counts == expected


@pytest.mark.parametrize(
    "name, key, expected",
    [
        ("rest14", "terms", (728, 196, 196, 14)),
        ("rest14", "triples", (657, 222, 94, 52)),
        ("acos-restaurant", "opinions", (667, 205, 44, 0)),
        ("zh-car", "terms", (208, 77, 0, 0)),
    ],
)
def test_polarities(benchmark_data, name, key, expected):
    counts = Counter(i["polarity"] for r in load_test_records(name) for i in r[key])
    order = "positive", "negative", "neutral", "conflict"
    assert tuple(counts[polarity] for polarity in order) == expected


def test_subtask_2(benchmark_data):
    records = read_labelled(
        benchmark_data / "semeval16/EN_REST_SB2_TEST.xml.gold"
    ).records
    assert (len(records), sum(len(record["triples"]) for record in records)) == (
        90,
        404,
    )


def test_general_is_raw_text_that_semeval_can_test(benchmark_data):
    splits = load_dataset("general").splits
    seen = splits["train"] + splits["dev"]
    tests = load_test_records("rest14") + load_test_records("lap14")
    tests += splits["test"]
    assert len(seen) > 9800
    assert not set(map(text_key, seen)) & set(map(text_key, tests))
    assert not any(" 't " in record["text"] for record in seen)
    assert {key for record in seen for key in record} == {"text", "terms"}


def test_pooled_benchmarks_do_not_train_on_each_others_tests(benchmark_data):
    splits = load_dataset("rest15", "rest16").splits
    keys = [set(map(text_key, records)) for records in splits.values()]
    assert len(set.union(*keys)) == sum(map(len, keys))
    assert len(splits["test"]) == 685 + 676
