"""The agent under audit: the ways to name one, and its process from start to kill.

Every kind of agent ends up as a command that prints JSON lines. It knows nothing of the runner, the gateway or the
score.
"""
