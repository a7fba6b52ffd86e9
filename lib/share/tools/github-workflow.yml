# Tests this pack with ct on each change, and weekly on the newest ComfyUI. The report is the run's artifact.
# A pull request fails only for what is new since its base, which is the first parent of what is checked out.
name: ct
on:
  push:
  pull_request:
  schedule:
    - cron: "17 5 * * 1"

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 2
          persist-credentials: false
          submodules: recursive
      - uses: @REPOSITORY@/.github/actions/setup@@REVISION@
      - uses: @REPOSITORY@/.github/actions/test@@REVISION@
        with:
          pack: @PACK@
          options: |
@OPTIONS@
            ${{ github.event_name == 'pull_request' && '--since=HEAD^' || '' }}
            ${{ github.event_name == 'schedule' && '--comfyui-version=latest' || '' }}
