"""Alembic migrations, which every process runs as it starts."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import Connection, func, select

from ....models.errors import QuillprintError

_LOCK = 0x7175696C6C


def upgrade(connection: Connection, revision: str = "head") -> None:
    """Call it in a writing transaction. Processes that start together take turns, and the later find nothing to do."""
    if connection.dialect.name == "postgresql":
        connection.execute(select(func.pg_advisory_xact_lock(_LOCK)))
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    try:
        command.upgrade(config, revision)
    except CommandError as error:
        raise QuillprintError(f"This store was written by a newer quillprint; upgrade this one. ({error})") from None
