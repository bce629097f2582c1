name: Tiergate
description: Checks the policy, and grades the pull request by its title and its diff.

inputs:
  base:
    description: The branch or commit to compare with. It must have been fetched.
    # A pull request's base.sha can be older than the merge that is checked out, which would add others' changes.
    default: ${{ github.base_ref && format('origin/{0}', github.base_ref) || github.event.merge_group.base_sha }}
  text:
    description: The task text to grade.
    default: ${{ github.event.pull_request.title }}
  root:
    description: The folder that holds orchestration/levels.yaml. Default, the nearest one.
    default: ""

outputs:
  tier:
    description: The settled tier, T0 to T3.
    value: ${{ steps.grade.outputs.tier }}
  needs-confirmation:
    description: Whether a person must confirm, as true or false.
    value: ${{ steps.grade.outputs.needs-confirmation }}

runs:
  using: composite
  steps:
    - name: Build Tiergate, unless this is an installed package
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        [ -f dist/cli.cjs ] || npm ci --include=dev

    - name: Check that the emitted files are fresh
      shell: bash
      env:
        ROOT: ${{ inputs.root }}
      run: node "$GITHUB_ACTION_PATH/dist/cli.cjs" compose --check ${ROOT:+"--root=$ROOT"}

    - name: Verify the policy against the base
      if: ${{ !cancelled() }}
      shell: bash
      env:
        ROOT: ${{ inputs.root }}
        BASE: ${{ inputs.base }}
      run: |
        # Where the change left its base, which may have moved on since.
        [ -z "$BASE" ] || BASE=$(git merge-base -- "$BASE" HEAD) || { echo "::error::Fetch the base first: check out with fetch-depth 0."; exit 2; }
        node "$GITHUB_ACTION_PATH/dist/cli.cjs" verify-tiers --format github ${BASE:+"--base=$BASE"} ${ROOT:+"--root=$ROOT"}

    - name: Grade the change
      id: grade
      if: ${{ !cancelled() }}
      shell: bash
      env:
        ROOT: ${{ inputs.root }}
        BASE: ${{ inputs.base }}
        TEXT: ${{ inputs.text }}
      run: |
        # Only commits count: earlier steps leave files in the checkout, such as the verifier's report.
        grade() {
          node "$GITHUB_ACTION_PATH/dist/cli.cjs" grade "$@" "--diff=${BASE:-HEAD~1}..HEAD" ${ROOT:+"--root=$ROOT"} - <<< "$TEXT"
        }
        result=$(grade --json)
        field() { node -p "JSON.parse(fs.readFileSync(0)).$1" <<< "$result"; }
        echo "tier=$(field tier)" >> "$GITHUB_OUTPUT"
        echo "needs-confirmation=$(field needsConfirmation)" >> "$GITHUB_OUTPUT"
        # Indented, so that Markdown shows the title and the paths as plain text.
        { printf '### Tiergate: %s\n\n' "$(field tier)"; grade | tr '\r' ' ' | sed 's/^/    /'; } >> "$GITHUB_STEP_SUMMARY"
