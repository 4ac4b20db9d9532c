"""An audit's `findings`, the `files` that may be shared, the `private` ones, and the `comparison` of two reports."""
