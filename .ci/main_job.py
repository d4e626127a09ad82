"""Runs the main job with an installed quillprint, in an empty folder: on the command line, then through `serve`."""

import json
import subprocess
import sys
from pathlib import Path

from rows import known_rows, text_by
from stack import Server, Stack, environment

from quillprint import models

assert Path(models.__file__).is_relative_to(Path.cwd()), "This is the checkout, not the installed package."
question = {"id": "letter", "text": text_by("Birch", "letter")}
Path("known.jsonl").write_text("\n".join(map(json.dumps, known_rows())))
Path("questioned.jsonl").write_text(json.dumps(question))
attribute = ["attribute", "--known", "known.jsonl", "questioned.jsonl", "--format", "jsonl"]
result = json.loads(
    subprocess.check_output([Path(sys.executable).with_name("quillprint"), *attribute], env=environment())
)
assert result["candidates"][0]["author"] == "Birch", result

with Stack(Path.cwd()) as stack:
    server = stack.start(Server, workers=1).wait_until_ready()
    job_id = server.submit(corpus=server.add_corpus(known_rows()), texts=[question])
    assert json.loads(server.results(job_id)[0]) == result
    for page in ("/", f"/jobs/{job_id}", "/api/docs"):
        server.http.get(page, follow_redirects=True).raise_for_status()
print(f"The installed package runs the main job on Python {sys.version.split()[0]}.")
