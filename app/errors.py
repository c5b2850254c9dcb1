"""Faults that the user can mend."""

import sys

DONE, NO, BAD_INPUT = 0, 1, 2  # exit statuses


class UserError(Exception):
    """Its message is one line that names the cause and the remedy."""


def tell(message: object) -> None:
    print(f"freecell-cam: {message}", file=sys.stderr)


def unreadable(name: object, error: OSError) -> UserError:
    if isinstance(error, FileNotFoundError):
        return UserError(f"{name}: there is no such file. Check the name and the folder.")
    return UserError(f"{name}: can't be read ({error.strerror or error}). Name a file that you may read.")


def unwritable(name: object, error: OSError) -> UserError:
    return UserError(f"{name}: can't be written ({error.strerror or error}). Choose another place.")
