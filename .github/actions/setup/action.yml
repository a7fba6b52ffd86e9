name: Set up ct
description: Build ct, or take the build from the cache, and put its programs on PATH.
runs:
  using: composite
  steps:
    - id: build
      shell: bash
      run: sh "$GITHUB_ACTION_PATH/setup.sh" key
    - id: cached
      uses: actions/cache/restore@v6
      with:
        path: ${{ runner.temp }}/ct
        key: ${{ steps.build.outputs.key }}
    - shell: bash
      run: sh "$GITHUB_ACTION_PATH/setup.sh" install
    - if: steps.cached.outputs.cache-hit != 'true'
      uses: actions/cache/save@v6
      with:
        path: ${{ runner.temp }}/ct
        key: ${{ steps.build.outputs.key }}
