"""The former name of the shared session, until the last import of it has been changed."""

from .shared_session import SharedSession as Room

__all__ = ["Room"]
