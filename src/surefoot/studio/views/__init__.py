"""One module for each part of the studio. A function that serves a GET changes nothing."""
