import errno
import os

import pytest

from wslabel.errors import WslabelError
from wslabel.output import check_folder, protect_inputs, replace_file, replace_folder


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_a_new_file_has_normal_permissions_and_a_replaced_one_keeps_its_own(tmp_path):
    (tmp_path / "plain").touch()
    path = tmp_path / "new" / "out"
    with replace_file(path) as stream:
        stream.write(b"one")
    assert path.stat().st_mode == (tmp_path / "plain").stat().st_mode
    path.chmod(0o600)
    with replace_file(path) as stream:
        stream.write(b"two")
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (b"two", 0o600)


@pytest.mark.parametrize(
    ("fault", "seen"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(errno.ENOSPC, "No space"), WslabelError)],
)
def test_a_fault_leaves_earlier_output_whole(tmp_path, fault, seen):
    (tmp_path / "out").write_bytes(b"old")
    with replace_folder(tmp_path / "corpus", "marker") as scratch:
        (scratch / "marker").write_bytes(b"old")

    with pytest.raises(seen), replace_file(tmp_path / "out") as stream:
        stream.write(b"new")
        raise fault
    with pytest.raises(seen), replace_folder(tmp_path / "corpus", "marker") as scratch:
        (scratch / "marker").write_bytes(b"new")
        raise fault
    assert (tmp_path / "out").read_bytes() == (tmp_path / "corpus/marker").read_bytes() == b"old"
    assert names(tmp_path) == ["corpus", "out"]


@pytest.mark.parametrize("path", [None, "-"])
def test_no_path_is_stdout(path, capsysbinary):
    with replace_file(path) as stream:
        stream.write(b"oak")
    assert capsysbinary.readouterr().out == b"oak"


def test_links_and_pipes_are_written_through(tmp_path):
    (tmp_path / "link").symlink_to("real")
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    for name in ("link", "pipe"):
        with replace_file(tmp_path / name) as stream:
            stream.write(b"oak")
    assert (tmp_path / "real").read_bytes() == os.read(reader, 9) == b"oak"
    os.close(reader)


def test_only_our_own_folder_is_replaced(tmp_path):
    folder = tmp_path / "out"
    folder.mkdir()
    for name in ("first", "second"):
        with replace_folder(folder, "marker") as scratch:
            (scratch / "marker").touch()
            (scratch / name).touch()
    assert (names(tmp_path), names(folder)) == (["out"], ["marker", "second"])
    with pytest.raises(WslabelError, match="holds other files"):
        check_folder(folder, "other-marker")
    with pytest.raises(WslabelError, match="is a file"):
        check_folder(folder / "second", "marker")
    with pytest.raises(WslabelError, match="Cannot create"):
        check_folder(folder / "second" / "below", "marker")
    with pytest.raises(WslabelError, match="is a folder"), replace_file(folder):
        pass


def test_what_the_user_added_to_our_folder_is_kept(tmp_path):
    for path in ("marker", "part/old", "notes/part"):
        (tmp_path / "out" / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "out" / path).write_text("old")
    with replace_folder(tmp_path / "out", "marker", ["part"]) as scratch:
        (scratch / "marker").write_text("new")
    files = {path.name: path.read_text() for path in tmp_path.rglob("*") if path.is_file()}
    assert (files, names(tmp_path / "out")) == (
        {"marker": "new", "part": "old"},
        ["marker", "notes"],
    )


def test_a_run_leaves_the_scratch_of_a_living_one_alone(tmp_path):
    with replace_file(tmp_path / "out") as slow:
        with replace_file(tmp_path / "out") as quick:
            quick.write(b"quick")
        slow.write(b"slow")
    assert ((tmp_path / "out").read_bytes(), names(tmp_path)) == (b"slow", ["out"])


def test_an_output_never_destroys_an_input(tmp_path):
    letter = tmp_path / "letters" / "a.txt"
    letter.parent.mkdir()
    letter.touch()
    (tmp_path / "link").symlink_to(letter)
    for output, source in [
        (letter, letter),
        (tmp_path / "link", letter),
        (tmp_path, letter),
        (letter, letter.parent),
    ]:
        with pytest.raises(WslabelError, match="input"):
            protect_inputs(output, None, source)
    protect_inputs(tmp_path / "out.jsonl", letter, letter.parent)
    protect_inputs(None, letter)
