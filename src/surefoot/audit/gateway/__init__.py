"""Stands between an agent and its model, so that the cost cap holds even for calls that the agent does not report.

`apis` says which calls are known and how many tokens they may use, and `usage` how many they did use. `meter` books
both at the `prices`, and `proxy` carries the calls. Of the audit, this may import `caps`, `log` and the reading of
JSON lines in `agents`.
"""
