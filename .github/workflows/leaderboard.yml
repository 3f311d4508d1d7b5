name: leaderboard

on:
  pull_request:
    paths: ["leaderboard/**"]
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  site:
    runs-on: ubuntu-latest
    env:
      ASLIB_MIP_CACHE: ${{ github.workspace }}/build/cache
    steps:
      # The verifier and the marks come from the base branch. A pull request contributes only its submissions.
      - uses: actions/checkout@v7
        with:
          ref: ${{ github.event.pull_request.base.sha || github.sha }}
          persist-credentials: false
      - if: github.event_name == 'pull_request'
        uses: actions/checkout@v7
        with:
          path: proposed
          persist-credentials: false
      - if: github.event_name == 'pull_request'
        name: Take the proposed submissions, and refuse a change to the marks of re-runs and audits
        run: |
          cmp leaderboard/rerun.json proposed/leaderboard/rerun.json
          cmp leaderboard/audits.json proposed/leaderboard/audits.json
          test -z "$(find proposed/leaderboard -type l)"
          rm -r leaderboard
          mv proposed/leaderboard leaderboard
          rm -r proposed
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
          cache: pip
      - run: pip install .
      # Every cached download is checked against its pinned SHA-256 again when it is used.
      - uses: actions/cache@v6
        with:
          path: ${{ env.ASLIB_MIP_CACHE }}
          key: data-${{ hashFiles('aslib_mip/sources/**') }}
          restore-keys: data-
      - name: Verify every submission and build the site
        run: aslib-mip leaderboard --known-only --repository-url "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" --out site
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site

  deploy:
    if: github.event_name == 'push'
    needs: site
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment: github-pages
    steps:
      - uses: actions/deploy-pages@v5
