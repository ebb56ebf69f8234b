class Error(RuntimeError):
    """Anything that stops a run. The message is written for the user."""

    __module__ = "hgcn"


class InputError(Error, ValueError):
    """A fault in a file, a table, an option or a request, with its place, cause and remedy."""

    __module__ = "hgcn"
