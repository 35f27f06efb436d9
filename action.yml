name: Handrail
description: Check a policy, test it, show what a pull request changes in it, and guard the changed files.

inputs:
  policy:
    description: The policy file, from the top of the repository.
    default: policy.handrail
  baseline:
    description: An organisation's policy, which an earlier step has fetched.
    default: ""
  label:
    description: The label by which a reviewer approves what asks.
    default: handrail-approved
  fail-under:
    description: The percentage of the rules that the suites must test, if any.
    default: ""

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.12"
        update-environment: false

    - name: Install Handrail
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        # With -I, Python imports nothing from the pull request's files.
        own=$RUNNER_TEMP/handrail
        "$PYTHON" -I -m venv "$own/venv"
        "$own/venv/bin/python" -I -m pip install -q -c "$GITHUB_ACTION_PATH/constraints.txt" "$GITHUB_ACTION_PATH"
        mkdir -p "$own/bin"
        ln -sf "$own/venv/bin/handrail" "$own/bin"
        echo "$own/bin" >> "$GITHUB_PATH"

    # Values reach the script only as variables, so none of them is ever read as shell text.
    - name: Run Handrail
      shell: bash
      env:
        POLICY: ${{ inputs.policy }}
        BASELINE: ${{ inputs.baseline }}
        LABEL: ${{ inputs.label }}
        FAIL_UNDER: ${{ inputs.fail-under }}
        EVENT_ACTION: ${{ github.event.action }}
        EVENT_LABEL: ${{ github.event.label.name }}
        SENDER: ${{ github.event.sender.login }}
        SENDER_TYPE: ${{ github.event.sender.type }}
        AUTHOR: ${{ github.event.pull_request.user.login }}
        BASE_BRANCH: ${{ github.event.pull_request.base.ref }}
        HEAD_COMMIT: ${{ github.event.pull_request.head.sha }}
      run: |
        status=0
        layers=(--policy="$POLICY")
        [[ -z $BASELINE ]] || layers+=(--baseline="$BASELINE")

        handrail check --strict --format github "${layers[@]}" || status=1
        # A folder's policy that does not load would deny every action.
        below=":(glob)$(dirname "$POLICY")/*/**/policy.handrail"
        mapfile -d '' folders < <(git ls-files -z -- "$below")
        ((${#folders[@]} == 0)) || handrail check --format github -- "${folders[@]}" || status=1
        handrail test ${FAIL_UNDER:+"--fail-under=$FAIL_UNDER"} "${layers[@]}" || status=1

        # The rest prints the pull request's text, which the runner must not take for commands.
        token=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
        echo "::stop-commands::$token"
        trap 'echo "::$token::"' EXIT

        handrail fmt --check --policy="$POLICY" || status=1
        [[ -n $BASE_BRANCH ]] || exit "$status"

        base=refs/remotes/origin/$BASE_BRANCH
        if ! git rev-parse -q --verify "$base" > /dev/null ||
          [[ $HEAD_COMMIT != "$(git rev-parse HEAD)" && $HEAD_COMMIT != "$(git rev-parse -q --verify HEAD^2)" ]]; then
          echo "Check out this pull request's latest commit first, with fetch-depth: 0."
          exit 1
        fi

        mapfile -d '' folders < <(git diff -z --name-only --no-renames "$base...HEAD" -- "$below")
        for folder in "${folders[@]}"; do
          printf '### The policy of a folder\n\n    %q\n\n' "$folder"
          if [[ -e $folder ]]; then
            handrail diff --base="$base" --format markdown --policy="$folder" || status=1
          else
            echo "It is removed, with all of its rules."
          fi
          echo
        done >> "$GITHUB_STEP_SUMMARY"
        ((${#folders[@]} == 0)) || printf "### The project's own policy\n\n" >> "$GITHUB_STEP_SUMMARY"

        # An edit of the policy that is proven to widen nothing needs no reviewer.
        approval=()
        if handrail diff --base="$base" --format markdown --fail-on-widen "${layers[@]}" >> "$GITHUB_STEP_SUMMARY"; then
          approval=(--approved-edit="$POLICY")
        else
          (($? == 1)) || status=1
        fi

        # Only the run that the label starts is approved. A later push starts another.
        if [[ $EVENT_ACTION == labeled && $EVENT_LABEL == "$LABEL" && $SENDER_TYPE == User && $SENDER != "$AUTHOR" ]]; then
          approval=(--approved)
        fi

        if [[ -z $BASELINE ]] && ! git cat-file -e "$base:./$POLICY" 2> /dev/null; then
          echo "The base branch has no policy yet, so no rule holds for the changed files."
          [[ ${approval[*]} == --approved ]] || needs_label=true
        elif ! handrail guard --base="$base" "${layers[@]}" "${approval[@]}"; then
          status=1
          [[ ${approval[*]} == --approved ]] || needs_label=true
        fi

        if [[ -n ${needs_label-} ]]; then
          printf "\nA reviewer approves what asks by adding the label \`%s\`, or by adding it again. Nothing approves a deny.\n" "$LABEL" |
            tee -a "$GITHUB_STEP_SUMMARY"
          exit 1
        fi
        exit "$status"
