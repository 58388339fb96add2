"""The error that users can fix."""


class InputError(ValueError):
    """A mistake in a file, an option or an argument. The message names the cause and the fix."""
