name: Tests

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 4 1 * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.event_name }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  tests:
    name: ${{ matrix.os }}, Python ${{ matrix.python }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.14"]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - name: Require the browser and sandbox tests
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq bubblewrap
          # Ubuntu keeps user namespaces from programs that have no AppArmor profile.
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
          printf '%s\n' REQUIRE_BROWSER=1 REQUIRE_SANDBOX=1 CHROMIUM=google-chrome >>"$GITHUB_ENV"
      - name: Take the newest dependencies, in place of those of pyproject.toml's date
        if: github.event_name == 'schedule'
        run: echo "UV_EXCLUDE_NEWER=$(date -u +%Y-%m-%dT%H:%M:%SZ)" >>"$GITHUB_ENV"
      - name: Install
        run: |
          python -m pip install -q uv
          uv sync --group dev --python ${{ matrix.python }}
      - run: uv run --no-sync pytest
      - run: uv run --no-sync python .ci/first_session.py

  style-and-site:
    name: Style, types and the site
    if: github.event_name != 'schedule'
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: bash .ci/run --no-tests
      - uses: actions/upload-artifact@v4
        with:
          name: site
          path: _site
