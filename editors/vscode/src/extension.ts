import * as vscode from "vscode";
import {
  type DocumentFilter,
  type DynamicFeature,
  ExecuteCommandRequest,
  LanguageClient,
  type StaticFeature,
} from "vscode-languageclient/node";

const languages = ["cuda-cpp", "cpp", "c"];
const probeCommand = "culint.runProbe";

/** Leaves the server's command to this extension: VS Code lets only one client register it. */
class Client extends LanguageClient {
  override registerFeature(feature: StaticFeature | DynamicFeature<unknown>): void {
    const method = "registrationType" in feature ? feature.registrationType.method : "";
    if (method !== ExecuteCommandRequest.method) {
      super.registerFeature(feature);
    }
  }
}

/** One for each workspace folder, or one alone if there is no folder. */
let clients: Client[] = [];
let lastRestart = Promise.resolve();

function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

async function startClient(
  folder: vscode.WorkspaceFolder | undefined,
  isAlone: boolean,
  outputChannel: vscode.LogOutputChannel,
): Promise<void> {
  const settings = vscode.workspace.getConfiguration("culint", folder);
  const expand = (text: string): string =>
    text.replaceAll("${workspaceFolder}", folder?.uri.fsPath ?? ".");
  const command = expand(settings.get("path", "culint"));
  const args = ["lsp", ...settings.get<string[]>("arguments", []).map(expand)];
  // A server that is alone also gets the files outside its folder.
  const pattern =
    folder && !isAlone ? { baseUri: folder.uri.toString(), pattern: "**/*" } : undefined;
  const documentSelector = languages.map(
    (language): DocumentFilter => ({ scheme: "file", language, pattern }),
  );
  const client = new Client(
    "culint",
    "culint",
    { command, args, options: { cwd: folder?.uri.fsPath } },
    { documentSelector, workspaceFolder: folder, outputChannel },
  );
  try {
    await client.start();
    clients.push(client);
  } catch (error) {
    void offerSettings(`Cannot start '${[command, ...args].join(" ")}': ${reasonOf(error)}`);
  }
}

async function offerSettings(problem: string): Promise<void> {
  if (await vscode.window.showErrorMessage(problem, "Open Settings")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "culint");
  }
}

async function stopClients(): Promise<void> {
  const stopping = clients.map((client) => client.dispose());
  clients = [];
  await Promise.allSettled(stopping);
}

function restart(output: vscode.LogOutputChannel): Promise<void> {
  lastRestart = lastRestart.then(async () => {
    await stopClients();
    const open = vscode.workspace.workspaceFolders ?? [];
    const folders = open.length === 0 ? [undefined] : open;
    await Promise.all(folders.map((folder) => startClient(folder, folders.length === 1, output)));
  });
  return lastRestart;
}

async function pairAtCursor(editor: vscode.TextEditor): Promise<unknown> {
  const actions = await vscode.commands.executeCommand<vscode.CodeAction[]>(
    "vscode.executeCodeActionProvider",
    editor.document.uri,
    editor.selection,
  );
  return actions.find((action) => action.command?.command === probeCommand)?.command
    ?.arguments?.[0];
}

/** The server itself shows what the probe did. From the palette there is no `given` pair. */
async function runProbe(given: unknown): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  const folder = editor && vscode.workspace.getWorkspaceFolder(editor.document.uri);
  const client =
    clients.find((each) => each.clientOptions.workspaceFolder?.index === folder?.index) ??
    clients[0];
  const pair = given ?? (editor && (await pairAtCursor(editor)));
  if (!client || typeof pair !== "string") {
    void vscode.window.showInformationMessage("culint has no finding on this line.");
    return;
  }
  await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: `culint: probing ${pair}` },
    () => client.sendRequest(ExecuteCommandRequest.type, { command: probeCommand, arguments: [pair] }),
  );
}

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const output = vscode.window.createOutputChannel("culint", { log: true });
  context.subscriptions.push(
    output,
    vscode.commands.registerCommand("culint.restart", () => restart(output)),
    vscode.commands.registerCommand(probeCommand, runProbe),
    vscode.workspace.onDidChangeWorkspaceFolders(() => restart(output)),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (["culint.path", "culint.arguments"].some((key) => change.affectsConfiguration(key))) {
        await restart(output);
      }
    }),
  );
  await restart(output);
}

export function deactivate(): Promise<void> {
  return lastRestart.then(stopClients);
}
