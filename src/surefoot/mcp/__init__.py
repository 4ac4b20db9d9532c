"""Workflows as tools for a model, over the Model Context Protocol. It parses, calls `service`, and presents.

No tool here settles a row, approves a lesson or changes a setting. Those are a person's.
"""
