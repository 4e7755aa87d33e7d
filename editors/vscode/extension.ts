// Starts the user's `skillz lsp`. All else is done by the server.
import { homedir } from "node:os";
import { basename, isAbsolute, join } from "node:path";
import { commands, type ExtensionContext, env, window, workspace } from "vscode";
import { type Executable, LanguageClient } from "vscode-languageclient/node";

const SETTING = "skillz.path";
/** By name and not by language, since VS Code gives SKILL.md and agents' files languages of their own. */
const FILES = "**/*.{md,MD,markdown,json,yaml,yml,py,sh,bash,js,mjs,cjs,ts}";

let client: LanguageClient | undefined;
/** Each start waits for the one before it. */
let started = Promise.resolve();

/** A relative path names a file of the workspace, so like the workspace's own setting it takes trust. */
function findProgram(): string {
  const path =
    workspace
      .getConfiguration()
      .get<string>(SETTING)
      ?.replace(/^~(?=[/\\])/, homedir) || "skillz";
  if (isAbsolute(path) || basename(path) === path) return path;
  const folder = workspace.isTrusted ? workspace.workspaceFolders?.[0] : undefined;
  return folder ? join(folder.uri.fsPath, path) : "skillz";
}

async function restart({ extensionPath }: ExtensionContext): Promise<void> {
  await deactivate();
  const program = findProgram();
  // npm installs a .cmd file on Windows, which only a shell can start.
  const shell = process.platform === "win32";
  const server: Executable = {
    command: shell && /\s/.test(program) ? `"${program}"` : program,
    args: ["lsp"],
    // Windows looks for a program in the current folder first, so that must not be the workspace.
    options: { shell, cwd: extensionPath },
  };
  client = new LanguageClient("skillz", "skillz", server, { documentSelector: [{ scheme: "file", pattern: FILES }] });
  await client.start().catch(() => void offerSetting(program));
}

async function offerSetting(program: string): Promise<void> {
  const [message, action] = env.language.startsWith("zh")
    ? [`无法启动“${program} lsp”。请安装或更新 skillz，或在 ${SETTING} 中填写其路径。`, "打开设置"]
    : [`Could not start "${program} lsp". Install or update skillz, or give its path in ${SETTING}.`, "Open Settings"];
  if (await window.showErrorMessage(message, action))
    await commands.executeCommand("workbench.action.openSettings", SETTING);
}

export function activate(context: ExtensionContext): Promise<void> {
  const start = (): Promise<void> => (started = started.then(() => restart(context)));
  context.subscriptions.push(
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration(SETTING) && start()),
    workspace.onDidGrantWorkspaceTrust(start),
  );
  return start();
}

export async function deactivate(): Promise<void> {
  // A client whose server never started has nothing to stop, and says so by failing.
  await client?.dispose().catch(() => {});
  client = undefined;
}
