"""The exceptions that users see. Each message says what happened and what to do next."""


class QuillprintError(Exception):
    """A failure whose message is meant for the user."""


class InputError(QuillprintError, ValueError):
    """The texts or options cannot be used as they are; trying again will not help."""


class LimitError(InputError):
    """The input is past a stated limit, which the message names."""
