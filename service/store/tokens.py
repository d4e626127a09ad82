"""Tokens, each of which opens one workspace. Only their hashes are stored."""

import secrets
from dataclasses import dataclass

from sqlalchemy import delete, insert, select

from ...models.errors import InputError
from ...models.key import text_hash
from .. import limits
from ..errors import NotFoundError
from ..schemas import Token
from .database import Database
from .scope import is_hex
from .tables import Now, tokens

DEFAULT_WORKSPACE = "default"
"""Also the one that is open on loopback without a token."""


@dataclass(frozen=True)
class Tokens:
    database: Database

    def add(self, name: str, workspace: str | None = None) -> str:
        """Returns the token, which cannot be shown again. It is random and long, so a fast hash is safe."""
        workspace = DEFAULT_WORKSPACE if workspace is None else workspace
        if not workspace.strip() or len(workspace) > limits.CORPUS_NAME_CHARACTERS:
            raise InputError(f"A workspace needs a name of 1 to {limits.CORPUS_NAME_CHARACTERS} characters.")
        token_id = secrets.token_hex(4)
        token = f"qp_{token_id}_{secrets.token_hex(24)}"
        with self.database.writing() as connection:
            connection.execute(
                insert(tokens).values(
                    id=token_id, sha256=text_hash(token), name=name, workspace=workspace, created=Now()
                )
            )
        return token

    def all(self) -> list[Token]:
        with self.database.reading() as connection:
            return [Token(**row._asdict()) for row in connection.execute(select(tokens).order_by(tokens.c.created))]

    def revoke(self, token_id: str) -> None:
        with self.database.writing() as connection:
            if not is_hex(token_id) or not connection.execute(delete(tokens).filter_by(id=token_id)).rowcount:
                raise NotFoundError("No token has that id. `quillprint token list` shows the ids.")

    def workspace_of(self, token: str) -> str | None:
        with self.database.reading() as connection:
            return connection.scalar(select(tokens.c.workspace).filter_by(sha256=text_hash(token)))
