"""A web app on loopback, for people who use no terminal. Like the command line, it parses, calls and presents."""
