"""Replays a row up to its halt, and adds what a person does there, or a model proposes, to the workflow as a lesson.

It may import the rest of `author`, and all below it.
"""
