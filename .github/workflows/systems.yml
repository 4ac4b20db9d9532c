# This has not yet been run. `.ci/run` is the whole suite, for Debian.
name: Systems

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  try:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 20
    env:
      # Each runner has Chrome. On Ubuntu its sandbox is allowed, and that of the runner's Chromium may not be.
      SUREFOOT_BROWSER: ${{ matrix.system == 'ubuntu-latest' && 'google-chrome' || '' }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install --constraint constraints.txt ".[all,dev]"
      - name: Record, run, heal, halt and refute in a real browser
        run: surefoot demo
      - name: Check the code for this system
        run: mypy --strict src
      - name: Run the tests that need no browser
        run: pytest -q -n 2 -m "not slow"
        env:
          PYTHONUTF8: "1" # the tests write their files without naming an encoding
