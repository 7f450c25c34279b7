// Starts `puzzler lsp`, which does all the work.
import { homedir } from "node:os";
import { type ExtensionContext, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  context.subscriptions.push(
    workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("puzzler.path")) {
        await deactivate();
        await start();
      }
    }),
  );
  await start();
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) {
    await client.stop();
  }
  client = undefined;
}

async function start(): Promise<void> {
  const command = workspace.getConfiguration("puzzler").get<string>("path") || "puzzler";
  // Windows looks for a command in the working folder first, so that must not be the opened one.
  const server = { command, args: ["lsp"], options: { cwd: homedir() } };
  client = new LanguageClient("puzzler", server, { documentSelector: [{ language: "puz" }] });
  try {
    await client.start();
  } catch {
    void window.showErrorMessage(
      "Cannot start puzzler. Install it, or give its full path in the setting puzzler.path.",
    );
  }
}
