# Tests this pack with ct on each change, and weekly on the newest ComfyUI. The report is the run's artifact.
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
          persist-credentials: false
          submodules: recursive
      - uses: @REPOSITORY@/.github/actions/setup@@REVISION@
      - uses: @REPOSITORY@/.github/actions/test@@REVISION@
        with:
          pack: @PACK@
          options: ${{ github.event_name == 'schedule' && '--comfyui-version=latest' || '' }}
