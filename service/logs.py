"""Logs for the server's processes. They name jobs, and never hold a text."""

import logging
import traceback
from typing import Any


class _Formatter(logging.Formatter):
    def formatException(self, exc_info: Any) -> str:
        """The exception's type and place, without its message, which may quote a text."""
        kind, _, trace = exc_info
        return "".join(traceback.format_tb(trace)) + kind.__name__


def start_logging(part: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter(f"%(asctime)s {part}[%(process)d] %(levelname)s %(message)s", "%Y-%m-%d %H:%M:%S"))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("quillprint").setLevel(logging.INFO)
