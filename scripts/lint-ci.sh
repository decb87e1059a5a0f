#!/usr/bin/env bash
# Lints the Action, the GitLab job and the hook, and the workflow of docs/ci.md.
set -euo pipefail
cd "$(dirname "$0")/.."

yamllint --strict --config-data '{extends: default, rules: {document-start: disable,
  line-length: {max: 120}}}' action.yml .pre-commit-hooks.yaml packaging/gitlab-ci.yml

repository=$(mktemp --directory)
trap 'rm -r "$repository"' EXIT
workflows=$repository/.github/workflows
mkdir -p "$workflows" "$repository/.git"
cp action.yml "$repository"
scripts/example.sh .github/workflows/culint.yml |
  sed 's|YOUR-ORG/culint@.*|./|' >"$workflows/example.yml"

# Of an action, actionlint reads only the inputs and outputs. To have the steps
# and their scripts checked, they are made the job of a workflow.
{
  printf 'on:\n  workflow_call:\n'
  sed -n '/^inputs:/,/^$/{s/^/    /; p; s/default:.*/type: string/p}' action.yml
  printf 'jobs:\n  action:\n    runs-on: ubuntu-latest\n'
  sed -n '/^  steps:/,$s/^/  /p' action.yml
} >"$workflows/steps.yml"

cd "$repository"
actionlint
