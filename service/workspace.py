"""What the API and the pages can do, within one workspace. A view gets one from `access.current_workspace()`.

Failures are `NotFoundError`, `ConflictError`, `QueueFullError` and `UnavailableError` (see `errors`), and `InputError`
and `LimitError`. Each has a message for the user; `problems.status_of` gives its HTTP status.
"""

from .store.corpora import Corpora
from .store.jobs import Jobs
from .store.results import Results


class Workspace:
    name: str
    corpora: Corpora
    jobs: Jobs
    results: Results
