name: Merge and publish ct's results
description: >-
  Join the runs that the test action uploaded into one site, upload it, and push it to a branch if asked.
  It fails unless every lane that the site has for the tested branch passed on this commit, but only after
  publishing. To retire a lane, remove its folder, BRANCH/LANE, from the site's branch. The setup action
  comes first.
inputs:
  branch:
    description: >-
      The branch of the checkout's origin that holds the site, such as gh-pages. Results of other branches and
      lanes stay in it. Pushing needs the permission "contents: write". When empty, nothing is pushed.
    default: ""
runs:
  using: composite
  steps:
    - uses: actions/download-artifact@v8
      with:
        pattern: ct-run-*
        path: ${{ runner.temp }}/ct-runs
    - shell: bash
      run: sh "$GITHUB_ACTION_PATH/publish.sh"
      env:
        INPUT_BRANCH: ${{ inputs.branch }}
    - if: ${{ !cancelled() }}
      uses: actions/upload-artifact@v7
      with:
        name: ct-site
        path: ${{ runner.temp }}/ct-site
        overwrite: true
