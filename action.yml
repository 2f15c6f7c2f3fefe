name: Tercet
description: Review a pull request and post the findings, with no daemon and no checkout.
branding:
  icon: check-circle
  color: blue

inputs:
  anthropic-api-key:
    description: Without a key, as on a pull request from a fork, only the static checks run.
    default: ""
  github-token:
    description: Reads the code, and posts if it may write to pull requests.
    default: ${{ github.token }}
  pull-request:
    description: The number of the pull request.
    default: ${{ github.event.pull_request.number }}
  model:
    description: The reviewing model, or `none`.
    default: ""
  budget:
    description: The most that one review may cost, in USD.
    default: ""
  import:
    description: SARIF or OpenCodeReview files whose findings join the review, one on each line.
    default: ""
  post:
    description: "`false` gives only the annotations and the job summary."
    default: "true"
  fail-on:
    description: "The verdicts that fail the job: never, request-changes, needs-human or any."
    default: never
  reuse:
    description: "`true` takes the verdict that an earlier run posted on this head and target, if there is one."
    default: ${{ github.event.action == 'edited' }}

outputs:
  verdict:
    description: APPROVE, REQUEST_CHANGES or NEEDS_HUMAN. Empty when there is none.
    value: ${{ steps.review.outputs.verdict }}
  sarif:
    description: The path of the review as SARIF. Empty when an earlier verdict was taken, as in a merge queue.
    value: ${{ steps.review.outputs.sarif }}

runs:
  using: composite
  steps:
    - name: Install Tercet
      shell: bash
      run: |
        if ! command -v tercet >/dev/null && [ ! -x "$GITHUB_ACTION_PATH/.venv/bin/tercet" ]; then
          sh "$GITHUB_ACTION_PATH/scripts/bootstrap"
          sh "$GITHUB_ACTION_PATH/scripts/install" bedrock vertex openai
        fi

    - name: Review
      id: review
      shell: bash
      env:
        GITHUB_TOKEN: ${{ inputs.github-token }}
        INPUT_KEY: ${{ inputs.anthropic-api-key }}
        INPUT_NUMBER: ${{ inputs.pull-request }}
        INPUT_MODEL: ${{ inputs.model }}
        INPUT_BUDGET: ${{ inputs.budget }}
        INPUT_IMPORT: ${{ inputs.import }}
        INPUT_POST: ${{ inputs.post }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_REUSE: ${{ inputs.reuse }}
      run: |
        refuse() { echo "::error title=Tercet::$1"; exit 2; }
        if [ "${GITHUB_EVENT_NAME:-}" = merge_group ]; then
          subject=("$GITHUB_REPOSITORY" --merge-queue "$GITHUB_SHA")
        else
          [[ $INPUT_NUMBER =~ ^[0-9]+$ ]] || refuse "Run on pull_request or merge_group, or give pull-request a number."
          subject=("$GITHUB_REPOSITORY#$INPUT_NUMBER")
          [[ $INPUT_REUSE != [Tt][Rr][Uu][Ee] ]] || subject+=(--reuse)
        fi
        [ -z "$INPUT_KEY" ] || export ANTHROPIC_API_KEY=$INPUT_KEY

        reports=$(mktemp -d "$RUNNER_TEMP/tercet.XXXXXX")
        options=(--or-static --reports "$reports" --fail-on "$INPUT_FAIL_ON")
        case $INPUT_POST in
          true | True | TRUE) options+=(--try-post) ;;
          false | False | FALSE) ;;
          *) refuse "Set post to true or false." ;;
        esac
        [ -z "$INPUT_MODEL" ] || options+=(--model "$INPUT_MODEL")
        [ -z "$INPUT_BUDGET" ] || options+=(--budget "$INPUT_BUDGET")
        while read -r file; do
          [[ -z $file || $file == /* ]] || file=$PWD/$file
          [ -z "$file" ] || options+=(--import "$file")
        done <<<"$INPUT_IMPORT"

        # In the workspace, a folder named like the pull request would be reviewed in its place.
        cd "$reports" || exit
        # The report quotes the change, so the runner must obey nothing while it is printed.
        resume=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
        echo "::stop-commands::$resume"
        code=0
        PATH=$PATH:$GITHUB_ACTION_PATH/.venv/bin tercet review "${subject[@]}" "${options[@]}" 2>&1 || code=$?
        printf '\n::%s::\n' "$resume"

        [ -f verdict ] || refuse "The review could not start. The log says why."
        cat annotations.txt
        cat summary.md >>"$GITHUB_STEP_SUMMARY"
        sarif=
        [ ! -f review.sarif ] || sarif=$reports/review.sarif
        printf 'verdict=%s\nsarif=%s\n' "$(cat verdict)" "$sarif" >>"$GITHUB_OUTPUT"
        exit "$code"
