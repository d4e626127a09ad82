import subprocess
import sys
from pathlib import Path

EXAMPLE = Path(__file__).parent.parent / "examples" / "federalist.py"


def run(tmp_path, papers):
    book = "".join(
        f"FEDERALIST No. {number}\r\n\r\nA Heading\r\n\r\nHAMILTON\r\n\r\n"
        "To the People of the State of New York:\r\n\r\n"
        f"The body(1) of paper {number}.\r\n\r\nPUBLIUS\r\n\r\n1. A footnote.\r\n\r\n"
        for number in range(1, papers + 1)
    )
    (tmp_path / "book.txt").write_bytes(book.encode())
    return subprocess.run([sys.executable, EXAMPLE, "book.txt", "out"], cwd=tmp_path, capture_output=True, text=True)


def test_the_papers_are_sorted_by_author_with_only_their_bodies(tmp_path):
    assert run(tmp_path, 85).returncode == 0
    folders = "known/Hamilton", "known/Madison", "known/Jay", "disputed"
    assert [len(list((tmp_path / "out" / folder).iterdir())) for folder in folders] == [51, 14, 5, 12]
    assert (tmp_path / "out/disputed/federalist-49.txt").read_text() == "The body of paper 49.\n"


def test_another_book_is_refused(tmp_path):
    assert "3 of the 85 papers" in run(tmp_path, 3).stderr
    assert not (tmp_path / "out").exists()
