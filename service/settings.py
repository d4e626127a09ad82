"""Settings, read from `QUILLPRINT_*` environment variables and passed to whatever needs them."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

from platformdirs import user_data_path
from pydantic import Field, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

ENVIRONMENT_PREFIX = "QUILLPRINT_"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix=ENVIRONMENT_PREFIX, env_ignore_empty=True, frozen=True, hide_input_in_errors=True
    )

    data_dir: Path = Field(default_factory=lambda: user_data_path("quillprint", appauthor=False))
    database_url: str | None = None
    """By default, a SQLite file in `data_dir`."""
    redis_url: str | None = None
    """By default, `serve` starts a Redis of its own."""

    host: str = "127.0.0.1"
    port: int = Field(default=8000, ge=0, le=65535)
    require_token: bool = False
    """Ask for a token on loopback too. On any other address one is always required."""
    public_hosts: Annotated[tuple[str, ...], NoDecode] = ()
    """The only host names to answer to when tokens are required, separated by commas. By default, any."""
    web_threads: int = Field(default=256, ge=4)

    lease_seconds: float = Field(default=20, ge=1)
    """How long a worker may be silent before its work goes to another."""
    model_ttl_seconds: int = Field(default=7 * 24 * 3600, ge=1)
    """How long an unused model stays in Redis."""
    model_memory_mb: int = Field(default=1024, ge=0)
    """How much a worker keeps of models other than the one it used last."""
    redis_memory_mb: int = Field(default=2048, ge=8)
    """The size of the Redis that `serve` starts."""

    @field_validator("data_dir")
    @classmethod
    def _absolute(cls, path: Path) -> Path:
        return path.expanduser().resolve()

    @field_validator("public_hosts", mode="before")
    @classmethod
    def _split(cls, hosts: object) -> object:
        return tuple(hosts.lower().replace(",", " ").split()) if isinstance(hosts, str) else hosts

    @property
    def needs_token(self) -> bool:
        return self.require_token or bool(self.public_hosts) or self.host not in ("127.0.0.1", "localhost", "::1")

    @property
    def sqlite_file(self) -> Path:
        return self.data_dir / "quillprint.db"

    @property
    def store_place(self) -> str:
        """For messages, and so without a password."""
        return "QUILLPRINT_DATABASE_URL" if self.database_url else str(self.data_dir)

    def private_folder(self) -> Path:
        """The data folder, made if need be and closed to other users unless it holds other things, as /tmp does."""
        self.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        is_ours = all(path.name.startswith("quillprint") for path in self.data_dir.iterdir())
        if is_ours:
            with suppress(PermissionError):  # A mounted volume may be another user's. Our files are private anyway.
                self.data_dir.chmod(0o700)
        return self.data_dir

    def as_environment(self) -> dict[str, str]:
        """The variables that give a child process these settings."""
        values = self.model_dump(exclude_none=True) | {"public_hosts": ",".join(self.public_hosts)}
        return {ENVIRONMENT_PREFIX + name.upper(): str(value) for name, value in values.items()}
