// Starts and restarts the language server.

import * as vscode from "vscode";
import * as lsp from "vscode-languageclient";
import { hostFiles, settingsFiles, shaders } from "./documents";
import type { Requests } from "./protocol";
import { projectSettings } from "./settings";

const MAX_RESTARTS = 3;

/** A server that is ready to be started. */
export interface Program {
  name: string;
  createClient: (options: lsp.LanguageClientOptions) => lsp.BaseLanguageClient;
}

/** Rejects with what the user should do, if there is no server. */
export type Finder = (context: vscode.ExtensionContext, log: vscode.LogOutputChannel) => Promise<Program>;

export class Server {
  private readonly log = vscode.window.createOutputChannel("shaderlens", { log: true });
  private readonly changed = new vscode.EventEmitter<void>();
  private client: Promise<lsp.BaseLanguageClient | undefined> = Promise.resolve(undefined);

  /** Fires when answers may differ although no document has changed. */
  readonly onDidChange = this.changed.event;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly find: Finder,
  ) {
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

  private async start(): Promise<lsp.BaseLanguageClient | undefined> {
    const program = await this.find(this.context, this.log).catch((error: unknown) => {
      void this.explain(error instanceof Error ? error.message : String(error));
    });
    if (!program) return undefined;
    this.log.info(`Starting ${program.name}`);
    const client = this.createClient(program);
    try {
      await client.start();
      return client;
    } catch (error) {
      void this.explain(`${program.name} did not start (${String(error)}). Check that it is shaderlens for this platform.`);
      return undefined;
    }
  }

  private createClient(program: Program): lsp.BaseLanguageClient {
    let hasRun = false;
    const client = program.createClient({
      documentSelector: shaders,
      outputChannel: this.log,
      initializationOptions: projectSettings,
      middleware: { workspace: { configuration: ({ items }) => items.map(projectSettings) } },
      initializationFailedHandler: () => false,
      errorHandler: {
        // A write to a server that has just died fails before its end is seen. Shutting down then would prevent the restart.
        error: (error) => {
          this.log.error(error);
          return { action: lsp.ErrorAction.Continue, handled: true };
        },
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

function extensions(client: lsp.BaseLanguageClient, started: () => void): lsp.StaticFeature {
  return {
    fillClientCapabilities(capabilities) {
      capabilities.experimental = { shaderlensCopyAs: true, shaderlensExpand: true, shaderlensRefresh: true };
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
function checkCompanions(client: lsp.BaseLanguageClient, { diagnosticProvider }: lsp.ServerCapabilities): void {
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
