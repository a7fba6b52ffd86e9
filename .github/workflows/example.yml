# An example to copy: shards on two lanes, merged into one site on the branch gh-pages.
# In a pack's own repository, name the actions as OWNER/REPO/.github/actions/NAME@REF, after the
# repository that you have ct from; drop "pack"; and run on push and pull_request.
name: Example
on: workflow_dispatch

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest]
        shard: [1, 2, 3]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
          submodules: recursive
      - uses: ./.github/actions/setup
      - uses: ./.github/actions/test
        with:
          pack: tests/demo
          shard: ${{ matrix.shard }}/3
          # Shards must test one commit of ComfyUI, and "latest" may move between their starts.
          options: |
            --comfyui-version=v0.27.0

  publish:
    needs: test
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/setup
      - uses: ./.github/actions/publish
        with:
          # A pull request gets the site as an artifact only.
          branch: ${{ github.event_name != 'pull_request' && 'gh-pages' || '' }}
