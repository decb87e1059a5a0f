"""Runs a GitHub workflow or a GitLab pipeline in the current folder.

    run_ci.py github|gitlab FILE SERVICE

The scripts are run as they are. The folder SERVICE stands for the service: it
holds the releases, and gets the caches and the uploads.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any
from urllib.parse import quote

import yaml  # type: ignore

SOURCE_ROOT = Path(__file__).resolve().parents[2]
Step = dict[str, Any]
Values = dict[str, str]


def load(path: Path) -> Any:
    """Every scalar stays a string, as an action gets it."""
    return yaml.load(path.read_text(), yaml.BaseLoader)


def run_script(script: str, variables: Values, folder: str = ".") -> None:
    # The image's packages are this machine's.
    script = "apt-get() { :; }\n" + script
    command = ["bash", "-e", "-o", "pipefail", "-c", script]
    status = subprocess.run(command, env={**os.environ, **variables}, cwd=folder).returncode
    if status != 0:
        sys.exit(status)


def expand(text: str, context: Values) -> str:
    return re.sub(r"\$\{\{ (\S+) \}\}", lambda name: context.get(name[1], ""), text)


def holds(condition: str, context: Values) -> bool:
    """Knows only comparisons with a string, joined by &&."""
    for term in condition.split(" && "):
        name, operator, value = term.split()
        if (context.get(name, "") == value.strip("'")) != (operator == "=="):
            return False
    return True


class GitHub:
    def __init__(self, service: Path) -> None:
        self.service = service
        self.temp = service / "temp"
        shutil.rmtree(self.temp, ignore_errors=True)
        self.temp.mkdir(parents=True)
        os.environ.update(
            RUNNER_TEMP=str(self.temp),
            GITHUB_ACTION_PATH=str(SOURCE_ROOT),
            GITHUB_OUTPUT=str(self.temp / "outputs"),
            GITHUB_PATH=str(self.temp / "paths"),
            GITHUB_SERVER_URL=service.as_uri(),
        )

    def run_steps(self, steps: list[Step], context: Values) -> None:
        for step in steps:
            if "if" in step and not holds(step["if"], context):
                continue
            given = step.get("env" if "run" in step else "with", {})
            values = {name: expand(value, context) for name, value in given.items()}
            if "run" in step:
                folder = expand(step.get("working-directory", "."), context)
                outputs = self.run(expand(step["run"], context), values, folder)
            else:
                outputs = self.use(step["uses"].partition("@")[0], values, context)
            for name, value in outputs.items():
                context[f"steps.{step['id']}.outputs.{name}"] = value

    def run(self, script: str, variables: Values, folder: str) -> Values:
        outputs, paths = self.temp / "outputs", self.temp / "paths"
        outputs.write_text("")
        paths.write_text("")
        run_script(script, variables, folder)
        os.environ["PATH"] = os.pathsep.join([*paths.read_text().splitlines(), os.environ["PATH"]])
        return dict(line.split("=", 1) for line in outputs.read_text().splitlines())

    def use(self, action: str, inputs: Values, context: Values) -> Values:
        caches = self.service / "caches"
        if action == "actions/cache/restore":
            exact = caches / quote(inputs["key"], safe="")
            near = sorted(caches.glob(quote(inputs["restore-keys"], safe="") + "*"))
            if near:
                shutil.copytree(exact if exact in near else near[-1], inputs["path"])
                print("restored a cache", flush=True)
            return {"cache-hit": str(exact in near).lower(), "cache-primary-key": inputs["key"]}
        if action == "actions/cache/save":
            if Path(inputs["path"]).exists():
                shutil.copytree(inputs["path"], caches / quote(inputs["key"], safe=""))
        elif action == "github/codeql-action/upload-sarif":
            shutil.copy(inputs["sarif_file"], self.service / f"{inputs['category']}.sarif")
        elif action.endswith("/culint"):
            described = load(SOURCE_ROOT / "action.yml")
            inner = {**context, "github.action_repository": action}
            for name, details in described["inputs"].items():
                inner[f"inputs.{name}"] = inputs.pop(name, details["default"])
            assert not inputs, f"unknown inputs: {inputs}"
            self.run_steps(described["runs"]["steps"], inner)
        else:
            assert action == "actions/checkout", f"unknown action: {action}"
        return {}


def run_workflow(workflow: Any, service: Path) -> None:
    commit = subprocess.check_output(["git", "rev-parse", "HEAD"], text=True).strip()
    for name, job in workflow["jobs"].items():
        GitHub(service).run_steps(job["steps"], {"github.job": name, "github.sha": commit})


def run_pipeline(pipeline: Any, service: Path) -> None:
    templates = load(SOURCE_ROOT / pipeline.pop("include")[0]["file"])
    for own in pipeline.values():
        base = templates[own["extends"]]
        job = {**base, **own}
        variables = {**base["variables"], **own["variables"], "CI_PROJECT_DIR": os.getcwd()}
        try:
            run_script("\n".join(job["before_script"] + job["script"]), variables)
        finally:
            for kept in [*job["cache"]["paths"], job["artifacts"]["reports"]["codequality"]]:
                if Path(kept).exists():
                    shutil.move(kept, service)


if __name__ == "__main__":
    system, file, service_folder = sys.argv[1:]
    runner = {"github": run_workflow, "gitlab": run_pipeline}[system]
    runner(load(Path(file)), Path(service_folder).resolve())
