name: Test a pack with ct
description: Run ct-run with cached environments, and upload the run directory. The setup action comes first.
inputs:
  pack:
    description: The pack's folder, a git URL or owner/repo.
    default: .
  shard:
    description: I/N, to run only that share of the workflows.
    default: ""
  options:
    description: More arguments for ct-run, one on each line. Nothing in them is expanded.
    default: ""
  name:
    description: >-
      A label for the artifact, ct-run-NAME-LANE-DIGEST. The digest keeps the jobs of a matrix apart without it.
    default: results
outputs:
  artifact:
    description: The name of the artifact.
    value: ${{ steps.plan.outputs.artifact }}
  run:
    description: The run directory.
    value: ${{ steps.plan.outputs.run }}
runs:
  using: composite
  steps:
    - id: plan
      shell: bash
      run: sh "$GITHUB_ACTION_PATH/test.sh" plan
      env:
        INPUT_PACK: ${{ inputs.pack }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_OPTIONS: ${{ inputs.options }}
        INPUT_NAME: ${{ inputs.name }}
        MATRIX_INDEX: ${{ strategy.job-index }}
    - id: cached
      uses: actions/cache/restore@v6
      with:
        path: |
          ${{ runner.temp }}/ct-cache/*
          !${{ runner.temp }}/ct-cache/runs
          !${{ runner.temp }}/ct-cache/old-sides
        key: ${{ steps.plan.outputs.key }}
        restore-keys: ${{ steps.plan.outputs.key }}-
    - id: old-side
      if: ${{ steps.plan.outputs.old-side-key }}
      uses: actions/cache/restore@v6
      with:
        path: ${{ runner.temp }}/ct-cache/old-sides
        key: ${{ steps.plan.outputs.old-side-key }}
        restore-keys: ${{ steps.plan.outputs.old-side-key }}-
    - id: test
      shell: bash
      run: sh "$GITHUB_ACTION_PATH/test.sh" run
      env:
        INPUT_PACK: ${{ inputs.pack }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_OPTIONS: ${{ inputs.options }}
        MATRIX_INDEX: ${{ strategy.job-index }}
        PLANNED_KEY: ${{ steps.plan.outputs.key }}
        PLANNED_OLD_SIDE_KEY: ${{ steps.plan.outputs.old-side-key }}
    - if: ${{ !cancelled() && steps.test.outputs.key && steps.test.outputs.key != steps.cached.outputs.cache-matched-key }}
      uses: actions/cache/save@v6
      with:
        path: |
          ${{ runner.temp }}/ct-cache/*
          !${{ runner.temp }}/ct-cache/runs
          !${{ runner.temp }}/ct-cache/old-sides
        key: ${{ steps.test.outputs.key }}
    - if: ${{ !cancelled() && steps.test.outputs.old-side-key && steps.test.outputs.old-side-key != steps.old-side.outputs.cache-matched-key }}
      uses: actions/cache/save@v6
      with:
        path: ${{ runner.temp }}/ct-cache/old-sides
        key: ${{ steps.test.outputs.old-side-key }}
    - id: picture
      if: ${{ !cancelled() && steps.test.outputs.picture }}
      uses: actions/upload-artifact@v7
      with:
        path: ${{ steps.test.outputs.picture }}
        archive: false
        overwrite: true
    - if: ${{ !cancelled() && steps.picture.outputs.artifact-url }}
      shell: bash
      run: sh "$GITHUB_ACTION_PATH/test.sh" show
      env:
        PICTURE_URL: ${{ steps.picture.outputs.artifact-url }}
    - if: ${{ always() && steps.plan.outcome == 'success' }}
      uses: actions/upload-artifact@v7
      with:
        name: ${{ steps.plan.outputs.artifact }}
        path: ${{ steps.plan.outputs.run }}
        overwrite: true
