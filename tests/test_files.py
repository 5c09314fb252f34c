from pathlib import Path

import pytest

from spacy_absa.files import check_output, replacing_directory, replacing_file


def is_ours(path):
    return path.read_text("utf-8") == "ours"


@pytest.mark.parametrize("content", [b"theirs", b"\xff"])
def test_a_file_that_we_did_not_write_is_replaced_only_on_request(tmp_path, content):
    path = tmp_path / "out"
    for harmless in ("", "ours"):
        check_output(path, is_ours=is_ours)
        path.write_text(harmless)
    check_output(path, is_ours=is_ours, inputs=[None, "rest14", path / "absent"])
    path.write_bytes(content)
    with pytest.raises(ValueError, match="not an earlier output.*--overwrite"):
        check_output(path, is_ours=is_ours)
    check_output(path, is_ours=is_ours, overwrite=True)


def test_an_input_is_known_under_any_name(tmp_path):
    source = tmp_path / "data" / "in"
    source.parent.mkdir()
    source.write_text("ours")
    (tmp_path / "hard").hardlink_to(source)
    (tmp_path / "soft").symlink_to(source.parent)
    for name in ("data/in", "data", "hard", "soft", "soft/in", "data/../data"):
        with pytest.raises(ValueError, match="would overwrite the input"):
            check_output(tmp_path / name, is_ours=bool, inputs=[str(source)])


def test_an_earlier_file_survives_until_the_new_one_is_whole(tmp_path):
    path = tmp_path / "new" / "out"
    with replacing_file(path) as draft:
        draft.write_text("first")
    path.chmod(0o600)
    with pytest.raises(KeyboardInterrupt), replacing_file(path) as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert [p.read_text() for p in path.parent.iterdir()] == ["first"]
    with replacing_file(path) as draft:
        draft.write_text("second")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("second", 0o600)


def test_an_earlier_folder_survives_a_stop_between_the_renames(tmp_path, monkeypatch):
    path = tmp_path / "out"
    with replacing_directory(path) as draft:
        (draft / "first").touch()
    rename = Path.rename

    def stop_at_the_draft(source, target):
        if source.suffix == ".draft":
            raise KeyboardInterrupt
        return rename(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "rename", stop_at_the_draft)
        with pytest.raises(KeyboardInterrupt), replacing_directory(path) as draft:
            (draft / "second").touch()
    assert {p.name for p in tmp_path.rglob("*")} == {"out", "first"}
    with replacing_directory(path) as draft:
        (draft / "second").touch()
    assert {p.name for p in tmp_path.rglob("*")} == {"out", "second"}
