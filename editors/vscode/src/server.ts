// Finds, starts and restarts the language server.

import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import which from "which";
import { hostFiles, settingsFiles, shaders } from "./documents";
import type { Requests } from "./protocol";
import { projectSettings } from "./settings";

const MAX_RESTARTS = 3;
const VERSION_TIME_LIMIT_MS = 10_000;

export class Server {
  private readonly log = vscode.window.createOutputChannel("shaderlens", { log: true });
  private readonly changed = new vscode.EventEmitter<void>();
  private client: Promise<lsp.LanguageClient | undefined> = Promise.resolve(undefined);

  /** Fires when answers may differ although no document has changed. */
  readonly onDidChange = this.changed.event;

  constructor(private readonly context: vscode.ExtensionContext) {
    context.subscriptions.push(
      this.changed,
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.restart()),
      vscode.workspace.onDidChangeConfiguration(async (event) => {
        if (event.affectsConfiguration("shaderlens.server")) await this.restart();
        else if (event.affectsConfiguration("shaderlens")) await this.sendSettings();
      }),
    );
  }

  async request<Method extends keyof Requests>(
    method: Method,
    parameters: Requests[Method][0],
  ): Promise<Requests[Method][1]> {
    const client = await this.client;
    if (!client?.isRunning()) throw new Error("The server is not running. Run “shaderlens: Restart Server”.");
    return client.sendRequest(method, parameters);
  }

  async restart(): Promise<void> {
    this.client = this.stop().then(() => this.start());
    await this.client;
  }

  async stop(): Promise<void> {
    const client = await this.client;
    if (client?.isRunning()) await client.stop().catch((error: unknown) => this.log.warn(String(error)));
  }

  private async sendSettings(): Promise<void> {
    const client = await this.client;
    if (!client?.isRunning()) return;
    const settings = { shaderlens: projectSettings() };
    await client.sendNotification(lsp.DidChangeConfigurationNotification.type, { settings });
  }

  private async start(): Promise<lsp.LanguageClient | undefined> {
    // Programs are also looked for in the working directory on Windows, so keep out of an untrusted workspace.
    const trusted = vscode.workspace.isTrusted ? vscode.workspace.workspaceFolders?.[0] : undefined;
    const cwd = trusted?.uri.fsPath ?? this.context.extensionPath;
    const command = await this.find(cwd);
    if (!command) return undefined;
    this.log.info(`Starting ${command}`);
    const client = this.createClient({ command, args: ["lsp"], options: { cwd } });
    try {
      await client.start();
      return client;
    } catch (error) {
      void this.explain(`${command} did not start (${String(error)}). Check that it is shaderlens for this platform.`);
      return undefined;
    }
  }

  private async find(cwd: string): Promise<string | null> {
    const setting = vscode.workspace.getConfiguration("shaderlens").get<string>("server.path", "").replace(/^~(?=[\\/])/, homedir);
    const name = setting === path.basename(setting) ? setting || "shaderlens" : path.resolve(cwd, setting);
    const folders = [process.env.PATH ?? "", this.context.asAbsolutePath("dist/server")];
    const found = await which(name, { path: folders.join(path.delimiter), nothrow: true });
    if (found && (await isOurs(found, cwd))) return found;
    const absence = existsSync(name) ? `${name} is not executable.` : `There is no program at ${name}.`;
    const problem = found ? `${found} does not answer as shaderlens does.` : setting ? absence : "The shaderlens server was not found.";
    const advice = setting ? "Correct or clear the setting shaderlens.server.path." : "Put it on PATH, or set shaderlens.server.path.";
    void this.explain(`${problem} ${advice}`);
    return null;
  }

  private createClient(program: lsp.Executable): lsp.LanguageClient {
    let hasRun = false;
    const client = new lsp.LanguageClient("shaderlens", "shaderlens", program, {
      documentSelector: shaders,
      outputChannel: this.log,
      initializationOptions: projectSettings,
      middleware: { workspace: { configuration: ({ items }) => items.map(projectSettings) } },
      initializationFailedHandler: () => false,
      errorHandler: {
        error: (...report) => crashes.error(...report),
        closed: async () => {
          const action = hasRun ? (await crashes.closed()).action : lsp.CloseAction.DoNotRestart;
          if (hasRun && action === lsp.CloseAction.DoNotRestart) {
            void this.explain("The shaderlens server keeps crashing. The output shows why; restart it to try again.");
          }
          return { action, handled: true };
        },
      },
    });
    const crashes: lsp.ErrorHandler = client.createDefaultErrorHandler(MAX_RESTARTS);
    client.onNotification("shaderlens/refresh", () => this.changed.fire());
    client.registerFeature(
      extensions(client, () => {
        hasRun = true;
        this.changed.fire();
      }),
    );
    return client;
  }

  private async explain(problem: string): Promise<void> {
    this.log.error(problem);
    const choice = await vscode.window.showErrorMessage(problem, "Restart", "Open Settings", "Show Output");
    if (choice === "Restart") await this.restart();
    if (choice === "Open Settings") await vscode.commands.executeCommand("workbench.action.openSettings", "shaderlens.server");
    if (choice === "Show Output") this.log.show();
  }
}

/** Another program would leave the client waiting for ever, or make it report a broken pipe. */
async function isOurs(program: string, cwd: string): Promise<boolean> {
  const answer = promisify(execFile)(program, ["--version"], { cwd, timeout: VERSION_TIME_LIMIT_MS, killSignal: "SIGKILL" });
  return answer.then(({ stdout }) => stdout.startsWith("shaderlens"), () => false);
}

function extensions(client: lsp.LanguageClient, started: () => void): lsp.StaticFeature {
  return {
    fillClientCapabilities(capabilities) {
      capabilities.experimental = { shaderlensCopyAs: true, shaderlensRefresh: true };
    },
    initialize(capabilities) {
      checkCompanions(client, capabilities);
      started();
    },
    getState: () => ({ kind: "static" }),
    clear: () => undefined,
  };
}

/**
 * Host files and `shaderlens.toml` get only the features that editors merge. In the client's own selector they would also get
 * our formatter, colours and outline, in competition with those of their own language's extension.
 */
function checkCompanions(client: lsp.LanguageClient, { diagnosticProvider }: lsp.ServerCapabilities): void {
  const documentSelector = [...settingsFiles, ...hostFiles];
  const registration = <Options>(options: Options) => ({
    id: "companions",
    registerOptions: { ...options, documentSelector },
  });
  client.getFeature("textDocument/didOpen").register(registration({}));
  client.getFeature("textDocument/didChange").register(registration({ syncKind: lsp.TextDocumentSyncKind.Incremental }));
  client.getFeature("textDocument/didClose").register(registration({}));
  client.getFeature("textDocument/codeAction").register(registration({ resolveProvider: true }));
  // The server answers these only inside a shader: in a string, or in a header that shaders include too.
  client.getFeature("textDocument/completion").register(registration({ triggerCharacters: [".", "@"] }));
  client.getFeature("textDocument/signatureHelp").register(registration({ triggerCharacters: ["(", ","] }));
  client.getFeature("textDocument/definition").register(registration({}));
  client.getFeature("textDocument/references").register(registration({}));
  client.getFeature("textDocument/rename").register(registration({ prepareProvider: true }));
  client.getFeature("textDocument/hover").register(registration({}));
  client.getFeature("textDocument/inlayHint").register(registration({}));
  if (diagnosticProvider) client.getFeature("textDocument/diagnostic").register(registration(diagnosticProvider));
}
