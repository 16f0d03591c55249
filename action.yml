name: review
description: Review a pull request with static checks, analysers and narrow model jobs, and comment on it.
branding:
  icon: check-circle
  color: blue

inputs:
  provider:
    description: Who answers the model jobs, such as api or openai. Put its key in the step's env. With none, the review is static.
    default: none
  model:
    description: The provider's model, if not its default.
    default: ""
  fail-on:
    description: Fail on a finding at this level or above (must-fix, consider or note), and on an incomplete review. Empty never fails.
    default: must-fix
  base:
    description: Review from the merge base with this revision. By default, the pull request's base, or what a push replaced.
    default: ""
  args:
    description: More flags for review, separated by spaces, such as --trust.
    default: ""
  comment:
    description: Comment on the pull request. Otherwise findings are annotations.
    default: "true"
  status:
    description: Set a commit status too, which needs the permission statuses write.
    default: "false"
  token:
    description: The token to comment with. Only the step that posts gets it.
    default: ${{ github.token }}

outputs:
  report:
    description: The path of the JSON report.
    value: ${{ steps.review.outputs.report }}

runs:
  using: composite
  steps:
    - id: source
      shell: bash
      run: '"$GITHUB_ACTION_PATH/.github/action/step" digest'

    - id: binary
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/review/bin
        key: review-binary-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.digest }}

    - if: steps.binary.outputs.cache-hit != 'true'
      shell: bash
      run: '"$GITHUB_ACTION_PATH/.github/action/step" build'

    - if: steps.binary.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/review/bin
        key: ${{ steps.binary.outputs.cache-primary-key }}

    # A cache entry cannot be replaced, so each run saves its own and the next takes the newest.
    - id: stores
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/review/cache/*.db
        key: review-stores-${{ runner.os }}-${{ github.job }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: review-stores-${{ runner.os }}-

    - id: review
      shell: bash
      run: '"$GITHUB_ACTION_PATH/.github/action/step" review'
      env:
        INPUT_PROVIDER: ${{ inputs.provider }}
        INPUT_MODEL: ${{ inputs.model }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_BASE: ${{ inputs.base || github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
        INPUT_HEAD: ${{ github.event.pull_request.head.sha }}

    # Answers are worth keeping when a newer push cancels the run, too.
    - if: always() && steps.stores.outcome == 'success'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/review/cache/*.db
        key: ${{ steps.stores.outputs.cache-primary-key }}

    - shell: bash
      run: '"$GITHUB_ACTION_PATH/.github/action/step" publish'
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        INPUT_COMMENT: ${{ inputs.comment == 'true' && github.event.pull_request != null }}
        INPUT_STATUS: ${{ inputs.status }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
