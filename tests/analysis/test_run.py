import os
import shutil
import subprocess
import sys
from importlib.util import find_spec

import pytest
from typer.testing import CliRunner

from spacy_absa.analysis import run, writers
from spacy_absa.analysis.errors import PipelineFault
from spacy_absa.analysis.results import read_results
from spacy_absa.analysis.run import analyze_file
from spacy_absa.cli import app

ROWS = 2500


@pytest.fixture
def source(tmp_path):
    """Three batches. The second kills its process, once, if the file `fuse` exists."""
    texts = [f"good dish{n}" for n in range(ROWS)]
    texts[1500] = f"kill {tmp_path / 'fuse'}"
    texts[5] = "raise"
    (tmp_path / "in.txt").write_text("\n".join(texts))
    return tmp_path / "in.txt"


@pytest.fixture
def expected(stub_model, source):
    assert analyze_file(stub_model, source, source.with_name("all.jsonl")) == (ROWS, 1)
    return source.with_name("all.jsonl").read_bytes()


def command(*args, **options):
    args = [sys.executable, "-m", "spacy_absa", "analyze", *map(str, args)]
    return subprocess.run(args, capture_output=True, text=True, timeout=300, **options)


def interrupt(done, total):
    if done:
        raise KeyboardInterrupt


@pytest.mark.parametrize(
    "name", ["out.jsonl", "out.csv", "out.parquet", "out.xlsx", "out"]
)
def test_one_result_for_each_row(stub_model, tmp_path, name):
    source = tmp_path / "in.csv"
    source.write_text("id,text,pub\n007,bad tea,A\n7,,B\n7,NA,C\n9,raise,D\n1,a,b,c\n")
    args = ["analyze", str(stub_model), str(source), "--output", str(tmp_path / name)]
    for _ in range(2):  # The second run replaces the first one's result.
        outcome = CliRunner().invoke(app, args, catch_exceptions=False)
    assert outcome.exit_code == 0
    assert "for 5 rows" in outcome.output and "2 could not" in outcome.output
    results = list(read_results(tmp_path / name))
    assert [(r["id"], r["text"], r["meta"]["pub"]) for r in results[:4]] == [
        ("007", "bad tea", "A"),
        ("7", "", "B"),
        ("7", "NA", "C"),
        ("9", "raise", "D"),
    ]
    assert [bool(r["error"]) for r in results] == [False, False, False, True, True]
    assert results[0]["terms"][0]["text"] == "tea"
    assert {path.name for path in tmp_path.iterdir()} == {"in.csv", name}


def test_input_is_never_overwritten(stub_model, tmp_path):
    source = tmp_path / "data" / "in.csv"
    source.parent.mkdir()
    source.write_text("text\ngood tea\n")
    (tmp_path / "link.csv").hardlink_to(source)
    for given, output in [
        (source, source),
        (source, tmp_path / "link.csv"),
        (source, source.parent),
        (source.parent, source.with_name("out.csv")),
    ]:
        with pytest.raises(ValueError, match="overwrite.* the input|not an earlier"):
            analyze_file(stub_model, given, output)
    assert source.read_text() == "text\ngood tea\n"


def test_other_folders_are_left_alone(stub_model, source, tmp_path):
    for folder, output in (("photos", "photos"), ("a.csv.partial", "a.csv")):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "keep").touch()
        with pytest.raises(ValueError, match="Choose another --output"):
            analyze_file(stub_model, source, tmp_path / output, overwrite=True)
        assert (tmp_path / folder / "keep").exists()


def test_killed_run_resumes(stub_model, source, expected, tmp_path):
    output = tmp_path / "out.jsonl"
    earlier = expected.splitlines(keepends=True)[0]
    output.write_bytes(earlier)
    (tmp_path / "fuse").touch()
    arguments = stub_model, "-", "-o", output, "--workers=1"
    assert command(*arguments, input=source.read_text()).returncode
    assert output.read_bytes() == earlier
    for path in (output, tmp_path / "out.jsonl.partial"):
        with pytest.raises(ValueError, match="did not finish"):
            list(read_results(path))
    [part] = (tmp_path / "out.jsonl.partial" / "parts").iterdir()
    # A mark in the finished part shows that it is not made again.
    part.write_bytes(part.read_bytes().replace(b"dish0", b"DISH0"))
    assert analyze_file(stub_model, source, output, resume=True) == (ROWS, 1)
    assert output.read_bytes() == expected.replace(b"dish0", b"DISH0")


@pytest.mark.parametrize("changed", ["input", "model"])
def test_resume_refuses_a_change(stub_model, source, tmp_path, changed):
    model, output = shutil.copytree(stub_model, tmp_path / "model"), tmp_path / "out"
    with pytest.raises(KeyboardInterrupt):
        analyze_file(model, source, output, progress=interrupt)
    with (source if changed == "input" else model / "config.cfg").open("a") as file:
        file.write("\n# more")
    with pytest.raises(ValueError, match=f"Cannot resume: the {changed} changed"):
        analyze_file(model, source, output, resume=True)
    assert analyze_file(model, source, output).rows == ROWS + (changed == "input")


def test_full_disk(stub_model, source, expected, tmp_path):
    resource = pytest.importorskip("resource")
    output = tmp_path / "out.jsonl"
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(expected) // 2, limits[1]))
    try:
        with pytest.raises(OSError, match="Could not write .*out.jsonl"):
            analyze_file(stub_model, source, output)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert not output.exists()
    analyze_file(stub_model, source, output, resume=True)
    assert output.read_bytes() == expected


def test_two_runs_do_not_share_an_output(stub_model, source, tmp_path):
    def second_run(done, total):
        with pytest.raises(ValueError, match="Another run"):
            analyze_file(stub_model, source, tmp_path / "out")

    assert analyze_file(stub_model, source, tmp_path / "out", progress=second_run).rows


def test_long_texts_make_smaller_batches(stub_model, source, tmp_path, monkeypatch):
    monkeypatch.setattr(run, "BATCH_BYTES", 10_000)
    analyze_file(stub_model, source, tmp_path / "out")
    assert len(list((tmp_path / "out").iterdir())) > 3
    assert [r["id"] for r in read_results(tmp_path / "out")] == [*range(1, ROWS + 1)]


def test_workers_give_the_same_result(stub_model, source, expected, tmp_path):
    analyze_file(stub_model, source, tmp_path / "out.jsonl", workers=2)
    assert (tmp_path / "out.jsonl").read_bytes() == expected


@pytest.mark.skipif(not find_spec("ray"), reason="needs the ray extra")
def test_killed_ray_actor_loses_no_row(stub_model, source, expected, tmp_path):
    (tmp_path / "fuse").touch()
    args = [stub_model, source, "-o", tmp_path / "out", "--ray=local", "--workers=1"]
    # Ray keeps a token in the home folder.
    outcome = command(*args, env={**os.environ, "HOME": str(tmp_path)})
    assert outcome.returncode == 0, outcome.stderr
    assert not (tmp_path / "fuse").exists()
    parts = sorted((tmp_path / "out").iterdir())
    assert b"".join(part.read_bytes() for part in parts) == expected


@pytest.mark.parametrize(
    "name", ["mine.csv", "mine.jsonl", "mine.parquet", "mine.xlsx"]
)
def test_other_files_are_replaced_only_on_request(stub_model, tmp_path, name):
    source, output = tmp_path / "in.txt", tmp_path / name
    source.write_text("good tea")
    output.write_text('{"id": 1, "text": "mine"}')
    with pytest.raises(ValueError, match="not an earlier output.*--overwrite"):
        analyze_file(stub_model, source, output)
    assert "mine" in output.read_text()
    analyze_file(str(stub_model), str(source), str(output), overwrite=True)
    assert [r["text"] for r in read_results(str(output))] == ["good tea"]


def test_a_file_saved_during_the_run_is_not_replaced(stub_model, source, tmp_path):
    output = tmp_path / "out.csv"
    with pytest.raises(ValueError, match="not an earlier output"):
        analyze_file(
            stub_model, source, output, progress=lambda *_: output.write_text("a")
        )
    assert output.read_text() == "a"


@pytest.mark.parametrize("name", ["out.csv", "out"])
def test_an_earlier_result_survives_a_failure(stub_model, tmp_path, name):
    source, output = tmp_path / "in.txt", tmp_path / name
    source.write_text("good tea")
    analyze_file(stub_model, source, output)
    source.write_text("starve")
    with pytest.raises(PipelineFault):
        analyze_file(stub_model, source, output)
    assert [r["text"] for r in read_results(output)] == ["good tea"]


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv", "out.xlsx"])
def test_each_finding_names_its_column(stub_model, tmp_path, name):
    source, output = tmp_path / "in.dat", tmp_path / name
    source.write_bytes("good thé~bad café~1\n".encode("cp850"))
    options = "--format csv --encoding cp850 --delimiter ~ --no-header"
    options += " --text-column 1 --text-column 2"
    args = [
        "analyze",
        str(stub_model),
        str(source),
        "-o",
        str(output),
        *options.split(),
    ]
    outcome = CliRunner().invoke(app, args, catch_exceptions=False)
    assert "from 'column 1', 'column 2', encoded as cp850." in outcome.output
    [record] = read_results(output)
    assert [
        (record["text"][term["start"] : term["end"]], term["source_column"])
        for term in record["terms"]
    ] == [("thé", "column 1"), ("café", "column 2")]


def test_what_excel_cannot_hold_is_not_cut_short(stub_model, tmp_path, monkeypatch):
    source, output = tmp_path / "in.txt", tmp_path / "out.xlsx"
    source.write_text("tea " * 10_000)
    with pytest.raises(ValueError, match="32,767 characters.*Write .csv"):
        analyze_file(stub_model, source, output)
    source.write_text("good tea")
    monkeypatch.setattr(writers, "MAX_SHEET_ROWS", 2)
    with pytest.raises(ValueError, match="more than Excel's 2 rows"):
        analyze_file(stub_model, source, output)
    (tmp_path / "out.xlsx.partial").rename(tmp_path / "out.csv.partial")
    assert analyze_file(stub_model, source, tmp_path / "out.csv", resume=True) == (1, 0)
    assert not output.exists()


def test_the_command_shares_out_full_batches(stub_model, source, tmp_path, monkeypatch):
    started = []

    def run_in_processes(maker, batches, workers):
        started.append(workers)
        return map(maker, range(batches))

    monkeypatch.setattr(run, "choose_workers", lambda full_batches, _: full_batches)
    monkeypatch.setattr(run, "run_in_processes", run_in_processes)
    args = ["analyze", str(stub_model), str(source), "-o", str(tmp_path / "out")]
    assert CliRunner().invoke(app, args).exit_code == 0
    assert started == [2]
