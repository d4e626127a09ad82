import subprocess
import sys


def test_a_logged_exception_gives_its_type_and_place_but_not_its_message():
    script = """
import logging, sys
from quillprint.service.logs import start_logging
start_logging("worker")
try:
    {}[sys.argv[1]]
except KeyError:
    logging.getLogger("quillprint.workers").exception("job 1: failed")
"""
    log = subprocess.run([sys.executable, "-c", script, "confidential"], capture_output=True, text=True).stderr
    assert all(part in log for part in ("job 1: failed", "line 6", "KeyError"))
    assert "confidential" not in log
