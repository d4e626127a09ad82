"""Who may ask what: Host and Origin checks, tokens and the login cookie."""

from flask import Response

from .workspace import Workspace


def current_workspace() -> Workspace:
    """The workspace of the request being answered."""
    raise NotImplementedError


def login_required() -> bool:
    """Whether this server asks for tokens, so that pages can offer to log out."""
    raise NotImplementedError


def log_in(response: Response, token: str) -> bool:
    """Sets the login cookie on `response` if the token is valid."""
    raise NotImplementedError


def log_out(response: Response) -> None:
    raise NotImplementedError
