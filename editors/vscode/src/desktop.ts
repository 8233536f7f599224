// The extension's entry where there is Node.js. The server is a native program.

import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import which from "which";
import { start } from "./extension";
import type { Program } from "./server";

export { deactivate } from "./extension";

const VERSION_TIME_LIMIT_MS = 10_000;

export function activate(context: vscode.ExtensionContext): Promise<void> {
  return start(context, findProgram);
}

async function findProgram(context: vscode.ExtensionContext): Promise<Program> {
  // Programs are also looked for in the working directory on Windows, so keep out of an untrusted workspace.
  const trusted = vscode.workspace.isTrusted ? vscode.workspace.workspaceFolders?.[0]?.uri : undefined;
  const cwd = trusted?.scheme === "file" ? trusted.fsPath : context.extensionPath;
  const command = await findCommand(context, cwd);
  const executable = { command, args: ["lsp"], options: { cwd } };
  return { name: command, createClient: (options) => new LanguageClient("shaderlens", "shaderlens", executable, options) };
}

async function findCommand(context: vscode.ExtensionContext, cwd: string): Promise<string> {
  const setting = vscode.workspace.getConfiguration("shaderlens").get<string>("server.path", "").replace(/^~(?=[\\/])/, homedir);
  const name = setting === path.basename(setting) ? setting || "shaderlens" : path.resolve(cwd, setting);
  const folders = [process.env.PATH ?? "", context.asAbsolutePath("dist/server")];
  const found = await which(name, { path: folders.join(path.delimiter), nothrow: true });
  if (found && (await isOurs(found, cwd))) return found;
  const absence = existsSync(name) ? `${name} is not executable.` : `There is no program at ${name}.`;
  const problem = found ? `${found} does not answer as shaderlens does.` : setting ? absence : "The shaderlens server was not found.";
  const advice = setting ? "Correct or clear the setting shaderlens.server.path." : "Put it on PATH, or set shaderlens.server.path.";
  throw new Error(`${problem} ${advice}`);
}

/** Another program would leave the client waiting for ever, or make it report a broken pipe. */
async function isOurs(program: string, cwd: string): Promise<boolean> {
  const answer = promisify(execFile)(program, ["--version"], { cwd, timeout: VERSION_TIME_LIMIT_MS, killSignal: "SIGKILL" });
  return answer.then(({ stdout }) => stdout.startsWith("shaderlens"), () => false);
}
