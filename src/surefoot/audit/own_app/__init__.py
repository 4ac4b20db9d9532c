"""The audit in a test copy of the user's own app, with a workflow's contract as the judge.

`app` sets each run up. The agent gets the task's `wording`, and reaches the app through the `proxy`, which makes the
`faults`. `judging` reads the data. Before any agent runs, a `control` run by surefoot shows that all of these work.
"""
