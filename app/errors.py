"""Faults that the user can mend."""

import re
import sys
from contextlib import suppress

DONE, NO, BAD_INPUT = 0, 1, 2  # exit statuses
_LOGIN = re.compile(r"(?<![^\s'\"=])(\w+://)?[^\s'\"\\:]+:[^\s\\]*@")
_QUERY = re.compile(r"\?[\w-]+=\S*")


class UserError(Exception):
    """Its message is one line that names the cause and the remedy."""


def tell(message: object) -> None:
    """Print the message on standard error, with the password taken out of any address in it."""
    text = _QUERY.sub("?…", _LOGIN.sub(r"\1…@", str(message)))
    with suppress(OSError):  # the exit status still tells
        print(f"freecell-cam: {text}", file=sys.stderr)


def unreadable(name: object, error: OSError) -> UserError:
    if isinstance(error, FileNotFoundError):
        return UserError(f"{name}: there is no such file. Check the name and the folder.")
    return UserError(f"{name}: can't be read ({error.strerror or error}). Name a file that you may read.")


def unwritable(name: object, error: OSError) -> UserError:
    return UserError(f"{name}: can't be written ({error.strerror or error}). Choose another place.")
