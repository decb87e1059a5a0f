# A job for GitLab CI to extend. Its before_script configures the project.
.culint:
  variables:
    # Arguments of `culint check`. Quotes group words, and nothing is expanded.
    CULINT_ARGS: ""
  script:
    # CULINT_PACKAGE is the path or address of culint's .tar.gz. Without it, the
    # culint on PATH is used.
    - |
      if [ -n "${CULINT_PACKAGE:-}" ]; then
        # The cache holds only for a culint in the same place.
        program=$CI_PROJECT_DIR.tmp/culint
        rm -rf "$program" && mkdir -p "$program"
        case $CULINT_PACKAGE in
        *://*) curl --fail --silent --show-error --location --retry 3 --output "$program/package" "$CULINT_PACKAGE" ;;
        *) cp "$CULINT_PACKAGE" "$program/package" ;;
        esac
        tar --extract --gzip --file "$program/package" --strip-components 1 --directory "$program"
        PATH=$program/bin:$PATH
      fi
    - |
      # xargs would turn culint's exit status into its own.
      args=$(mktemp)
      xargs --no-run-if-empty printf '%s\0' <<<"$CULINT_ARGS" >"$args"
      mapfile -d '' words <"$args"
      culint check --report gitlab=culint-code-quality.json --cache-dir .culint-cache "${words[@]}"
  cache:
    key: culint-$CI_JOB_NAME_SLUG
    paths: [.culint-cache]
    when: always
  artifacts:
    when: always
    reports:
      codequality: culint-code-quality.json
