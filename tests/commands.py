"""Runs `quillprint` in this process, so that the engine is loaded once."""

import json

from click.testing import CliRunner

from quillprint.cli.main import quillprint


def run(*arguments, status=0, **invocation):
    outcome = CliRunner().invoke(quillprint, list(map(str, arguments)), catch_exceptions=False, **invocation)
    assert outcome.exit_code == status, outcome.output
    return outcome


def answers(*arguments, **invocation):
    return [json.loads(line) for line in run(*arguments, "--format", "jsonl", **invocation).stdout.splitlines()]
