// Runs the packed extension in code-server, on a copy of examples/demo: opens a
// file, takes the manual's picture, applies the quick fix and sees the finding go.
// It needs code-server, chromium, cmake and nvcc on PATH.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { chromium, type Page } from "playwright-core";

const top = resolve("../..");
const build = resolve(top, process.env.CULINT_BUILD_DIR ?? "build");

async function addressIn(log: Readable): Promise<string> {
  for await (const line of createInterface(log)) {
    const found = /listening on (http:\S+)/.exec(line)?.[1];
    if (found) {
      return found;
    }
  }
  throw new Error("code-server has not started");
}

async function drive(page: Page): Promise<void> {
  const problems = (count: number) =>
    page.locator(`[id="status.problems"][aria-label^="Errors: ${String(count)}"]`).waitFor();
  const goTo = async (place: string) => {
    await page.keyboard.press("Control+g");
    await page.locator(".quick-input-box input").fill(`:${place}`);
    await page.locator(".quick-input-list", { hasText: `line ${place.split(":")[0]}` }).waitFor();
    await page.keyboard.press("Enter");
  };

  await page.getByRole("treeitem", { name: "main.cu" }).click();
  await problems(3);
  await page.locator(".view-lines").click();
  await page.keyboard.press("Control+b");
  await goTo("30:4");
  await page.locator(".squiggly-error").first().waitFor();
  await page.keyboard.press("Control+k");
  await page.keyboard.press("Control+i");
  await page.locator(".monaco-hover", { hasText: "The fixed side passes" }).waitFor();
  await page.keyboard.press("Escape");

  await page.keyboard.press("Control+Shift+m");
  await page.locator(".markers-panel", { hasText: "uninstantiated-kernel-template" }).waitFor();
  await page.locator(".view-line", { hasText: "scale(masses" }).getByText("scale").click();
  await page.keyboard.press("Control+.");
  await page.locator(".action-widget", { hasText: "Instantiate" }).waitFor();
  await page.screenshot({ path: join(top, "docs/images/vscode.png") });
  await page.keyboard.press("Enter");
  await problems(2);

  await goTo("26:24");
  await page.keyboard.press("F1");
  await page.keyboard.type("culint: Run the Probe");
  await page.locator(".quick-input-list", { hasText: "at the Cursor" }).waitFor();
  await page.keyboard.press("Enter");
  await page.locator(".notification-toast", { hasText: "a test program" }).waitFor();
}

async function main(scratch: string): Promise<void> {
  const project = join(scratch, "demo");
  cpSync(join(top, "examples/demo"), project, { recursive: true });
  execFileSync("cmake", ["-S", project, "-B", join(project, "build")]);
  const settings = JSON.stringify({
    "culint.path": join(build, "bin/culint"),
    "culint.arguments": ["--cache-dir", join(scratch, "cache")],
    "chat.disableAIFeatures": true,
    "editor.minimap.enabled": false,
    "editor.stickyScroll.enabled": false,
    "extensions.ignoreRecommendations": true,
    "telemetry.telemetryLevel": "off",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.startupEditor": "none",
  });
  // The program's path is a setting of the machine's.
  for (const scope of ["User", "Machine"]) {
    mkdirSync(join(scratch, scope));
    writeFileSync(join(scratch, scope, "settings.json"), settings);
  }
  const options = ["--config", join(scratch, "config.yaml"), "--user-data-dir", scratch];
  options.push("--extensions-dir", join(scratch, "extensions"));
  const env = { ...process.env, EXTENSIONS_GALLERY: "{}" };
  execFileSync("code-server", [...options, "--install-extension", join(build, "culint.vsix")], { env });
  options.push("--auth=none", "--bind-addr=127.0.0.1:0", "--disable-workspace-trust");
  options.push("--disable-telemetry", "--disable-update-check");
  const editor = spawn("code-server", [...options, project], { env, stdio: ["ignore", "pipe", "inherit"] });
  try {
    const address = await addressIn(editor.stdout);
    const browser = await chromium.launch({
      executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
      args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    });
    const page = await browser.newPage({ viewport: { width: 960, height: 560 } });
    page.setDefaultTimeout(45_000);
    try {
      await page.goto(address);
      await drive(page);
    } catch (error) {
      await page.screenshot({ path: "dist/failure.png" });
      cpSync(join(scratch, "logs"), "dist/logs", { recursive: true });
      throw error;
    } finally {
      await browser.close();
    }
  } finally {
    editor.kill();
    await once(editor, "exit");
    editor.stdout.destroy();
  }
  console.log("the finding was shown, explained and fixed, and a probe was run");
}

const folder = mkdtempSync(join(tmpdir(), "culint-"));
void main(folder).finally(() => {
  rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
});
