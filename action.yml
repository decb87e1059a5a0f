name: culint
description: Check a configured CUDA project, annotate the findings, and upload them to code scanning.

inputs:
  args:
    description: Arguments of `culint check`. Quotes group words, and nothing is expanded.
    default: ""
  package:
    description: >-
      The path or address of culint's .tar.gz. By default, the culint on PATH is used, or else
      the release of this version in the action's repository.
    default: ""
  working-directory:
    description: The top of the checkout, below the workspace.
    default: "."
  cache:
    description: Whether to keep culint's cache between runs.
    default: "true"
  upload-sarif:
    description: Whether to upload to code scanning, which needs write access to security-events.
    default: "true"
  category:
    description: Tells the checks of one job or matrix apart, in the cache and in code scanning.
    default: culint

outputs:
  status:
    description: culint's exit status. 0 is clean, 1 findings, and 2 could not check.
    value: ${{ steps.check.outputs.status }}
  sarif:
    description: The path of the SARIF log.
    value: ${{ steps.check.outputs.sarif }}

runs:
  using: composite
  steps:
    - name: Install culint
      id: install
      shell: bash
      env:
        PACKAGE: ${{ inputs.package }}
        REPOSITORY: ${{ github.action_repository }}
      run: |
        # The cache holds only for a culint in the same place.
        work=$RUNNER_TEMP/culint
        echo "cache=$work/cache" >>"$GITHUB_OUTPUT"
        if [[ -z $PACKAGE ]]; then
          if command -v culint; then exit; fi
          if [[ -z $REPOSITORY ]]; then
            echo "::error::culint is not on PATH; name its .tar.gz in the input 'package'"
            exit 2
          fi
          version=$(sed -n 's/^project(culint VERSION \([0-9.]*\).*/\1/p' "$GITHUB_ACTION_PATH/CMakeLists.txt")
          PACKAGE=$GITHUB_SERVER_URL/$REPOSITORY/releases/download/v$version/culint-$version-linux-$(uname -m).tar.gz
        fi
        rm -rf "$work/program"
        mkdir -p "$work/program"
        if [[ $PACKAGE == *://* ]]; then
          if ! curl --fail --silent --show-error --location --retry 3 --output "$work/package" "$PACKAGE"; then
            echo "::error::cannot download $PACKAGE; name culint's .tar.gz in the input 'package'"
            exit 2
          fi
          PACKAGE=$work/package
        fi
        tar --extract --gzip --file "$PACKAGE" --strip-components 1 --directory "$work/program"
        "$work/program/bin/culint" --version
        echo "$work/program/bin" >>"$GITHUB_PATH"

    - name: Restore the cache
      id: restore
      if: inputs.cache == 'true'
      uses: actions/cache/restore@v4
      with:
        path: ${{ steps.install.outputs.cache }}
        key: culint/${{ runner.arch }}/${{ github.job }}/${{ inputs.category }}/${{ github.sha }}
        restore-keys: culint/${{ runner.arch }}/${{ github.job }}/${{ inputs.category }}/

    - name: Check
      id: check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ARGS: ${{ inputs.args }}
        CACHE: ${{ steps.install.outputs.cache }}
      run: |
        work=$(mktemp --directory --tmpdir="$RUNNER_TEMP")
        xargs --no-run-if-empty printf '%s\0' <<<"$ARGS" >"$work/args"
        mapfile -d '' args <"$work/args"
        # In a container the checkout is another user's, which git refuses.
        count=${GIT_CONFIG_COUNT:-0}
        export "GIT_CONFIG_KEY_$count=safe.directory" "GIT_CONFIG_VALUE_$count=$PWD" GIT_CONFIG_COUNT=$((count + 1))
        status=0
        # Code scanning would show a suppressed finding as an open alert.
        culint check --format github --report "sarif=$work/culint.sarif" --omit-suppressed \
          --cache-dir "$CACHE" "${args[@]}" || status=$?
        echo "status=$status" >>"$GITHUB_OUTPUT"
        if [[ -f $work/culint.sarif ]]; then echo "sarif=$work/culint.sarif" >>"$GITHUB_OUTPUT"; fi

    # The plain cache action would save nothing after a run with findings.
    - name: Save the cache
      if: inputs.cache == 'true' && steps.restore.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ steps.install.outputs.cache }}
        key: ${{ steps.restore.outputs.cache-primary-key }}

    # The log of an incomplete check would close the alerts that it could not see.
    - name: Upload to code scanning
      if: inputs.upload-sarif == 'true' && steps.check.outputs.sarif != '' && steps.check.outputs.status != '2'
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ steps.check.outputs.sarif }}
        checkout_path: ${{ github.workspace }}/${{ inputs.working-directory }}
        category: ${{ inputs.category }}

    - name: Pass or fail
      shell: bash
      env:
        STATUS: ${{ steps.check.outputs.status }}
      run: exit "$STATUS"
