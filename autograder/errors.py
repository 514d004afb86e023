"""Errors that reach a user as one clear message, with no traceback."""


class UserError(Exception):
    """Something that the user can put right; the message names the cause."""


class AuthorError(UserError):
    """A slip in an assignment's own files."""

    def __init__(self, file: object, cause: str) -> None:
        super().__init__(file, cause)

    def __str__(self) -> str:
        return f"{self.args[0]}: {self.args[1]}"
