import subprocess
import sys

import pytest
from commands import run
from documents import KNOWN, PNG, QUESTIONED, write_files
from stack import QUILLPRINT, environment

from quillprint.cli.main import quillprint
from quillprint.cli.terminal import aligned, printable

HEAVY = {"numpy", "numba", "sklearn", "matplotlib", "flask", "celery", "sqlalchemy", "redis", "lxml", "rich", "httpx"}
UNIX_ONLY = ["fcntl", "pwd", "grp", "resource", "termios", "gunicorn", "rattler"]


@pytest.mark.parametrize("command", quillprint.list_commands(None))
def test_every_command_has_help_and_is_listed(command):
    assert run(command, "--help").stdout.startswith(f"Usage: quillprint {command}")
    assert f"\n  {command} " in run("--help").stdout


def test_help_loads_every_command_without_a_heavy_or_unix_only_import():
    script = (
        f"import atexit, sys; sys.modules.update(dict.fromkeys({UNIX_ONLY})); "
        "atexit.register(lambda: print(*sys.modules)); from quillprint.cli.main import main; main()"
    )
    done = subprocess.run([sys.executable, "-c", script, "--help"], capture_output=True, text=True, check=True)
    assert not HEAVY & set(done.stdout.splitlines()[-1].split())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["attribute", QUESTIONED], "--known"),
        (["attribute", "--known", KNOWN], "QUESTIONED"),
        (["attribute", "--known", "absent", QUESTIONED], "no file or folder 'absent'"),
        (["attribute", "--known", KNOWN, QUESTIONED, "--top", "0"], "--top"),
        (["attribute", "--known", KNOWN, QUESTIONED, "--method", "guess"], "cosine-delta"),
        (["attribute", "--known", KNOWN, QUESTIONED, "--output", "absent/r.csv"], "no folder 'absent'"),
        (["attribute", "--known", KNOWN, QUESTIONED, "--output", "r.xlsx"], "cannot be written as .xlsx"),
        (["attribute", "--known", KNOWN, QUESTIONED, "--output", "r.svg"], "cannot be written as .svg"),
        (["attribute", "--known", "-", "-"], "only once"),
        (["map"], "texts to map"),
        (["submit", QUESTIONED], "--corpus"),
        (["submit", "--corpus", "c"], "questioned texts"),
        (["submit", "--corpus", "c", QUESTIONED, "--output", "r.csv"], "--wait"),
    ],
)
def test_a_wrong_call_exits_with_2(arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert message in run(*arguments, status=2).stderr


def test_author_folders_that_a_shell_spilled_after_known_are_refused():
    outcome = run("attribute", "--known", *sorted(KNOWN.iterdir()), QUESTIONED, status=2)
    assert f"write --known {str(KNOWN)!r}" in outcome.stderr


def test_results_never_overwrite_an_input(tmp_path):
    table = write_files(tmp_path, {"q.csv": "text\nwords"}) / "q.csv"
    run("attribute", "--known", KNOWN, table, "--output", table, status=2)
    assert table.read_text() == "text\nwords"


def test_read_shows_texts_as_read_and_names_the_files_that_give_none(tmp_path):
    outcome = run("read", write_files(tmp_path, {"Ann/a.md": "*One*\n\n> Quoted.", "b.png": PNG}), status=1)
    assert outcome.stdout == "== Ann/a.md (Ann)\nOne\n\n"
    assert "b.png is an image" in outcome.stderr


def test_output_is_utf8_whatever_the_console():
    console = environment() | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(
        [*QUILLPRINT, "read", "-"], input="李白".encode(), env=console, capture_output=True, check=True
    )
    assert "李白".encode() in done.stdout


def test_a_closed_pipe_ends_the_command_quietly(tmp_path):
    write_files(tmp_path, {"q.csv": "text\n" + "words\n" * 50_000})
    with subprocess.Popen([*QUILLPRINT, "read", tmp_path], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


def test_names_cannot_steer_the_terminal():
    assert printable("a\x1b[2J\x9b\r\n\u202eb 李 Zoë") == r"a\x1b[2J\x9b\r\n\u202eb 李 Zoë"


def test_columns_line_up_around_wide_characters():
    _, *rows = aligned(["Name", ">Count"], [["李白", "1"], ["Ann", "22"]])
    assert rows == ["李白      1\n", "Ann      22\n"]
