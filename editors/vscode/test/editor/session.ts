// Real VS Code (code-server) on loopback with the packaged extension, seen through Chromium.

import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as delay } from "node:timers/promises";
import { chromium, type FrameLocator, type Locator, type Page } from "playwright-core";
import which from "which";

const quietEditor = {
  "workbench.startupEditor": "none",
  "workbench.colorTheme": "Dark Modern",
  "workbench.preferredLightColorTheme": "Light Modern",
  "security.workspace.trust.banner": "never",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "editor.stickyScroll.enabled": false,
  "editor.cursorBlinking": "solid",
  "breadcrumbs.enabled": false,
  "files.autoSave": "off",
  "git.enabled": false,
  "telemetry.telemetryLevel": "off",
  "security.workspace.trust.startupPrompt": "never",
  "extensions.ignoreRecommendations": true,
};

export class Session {
  private constructor(
    readonly page: Page,
    readonly folder: string,
    private readonly settingsFile: string,
    private readonly editorPid: number | undefined,
    readonly close: () => Promise<void>,
  ) {}

  /** Opens a copy of the sample project, in restricted mode. */
  static async start(prepare: (folder: string) => void, platform = `${process.platform}-${process.arch}`): Promise<Session> {
    const home = mkdtempSync(path.join(tmpdir(), "shaderlens-"));
    const folder = path.join(home, "my café");
    const settingsOf = (scope: string) => path.join(home, ".local/share/code-server", scope, "settings.json");
    cpSync("../sample", folder, { recursive: true });
    prepare(folder);
    for (const [scope, settings] of Object.entries({ User: quietEditor, Machine: {} })) {
      mkdirSync(path.dirname(settingsOf(scope)), { recursive: true });
      writeFileSync(settingsOf(scope), JSON.stringify(settings));
    }

    const program = which.sync("code-server");
    // Only code-server's own Node.js and the system's programs, so that the server in use is the packaged one.
    const env = { HOME: home, PATH: `${path.dirname(program)}:/usr/bin:/bin`, EXTENSIONS_GALLERY: "{}" };
    execFileSync(program, ["--install-extension", `shaderlens-${platform}.vsix`], { env });
    const flags = ["--auth=none", "--disable-telemetry", "--disable-update-check", "--disable-proxy"];
    const editor = spawn(program, ["--bind-addr=127.0.0.1:0", ...flags], { env, detached: true });
    const stopEditor = () => editor.exitCode === null && editor.pid !== undefined && process.kill(-editor.pid, "SIGKILL");
    process.once("exit", stopEditor);
    const address = await listeningAddress(editor.stdout);

    const browser = await chromium.launch({ executablePath: which.sync("chromium"), args: ["--disable-gpu", "--disable-quic"] });
    const page = await browser.newPage({
      viewport: { width: 1280, height: 600 },
      permissions: ["clipboard-read", "clipboard-write"],
    });
    page.setDefaultTimeout(120_000);
    await page.route((url) => url.hostname !== "127.0.0.1", (route) => route.abort());
    await page.goto(`${address}?folder=${encodeURIComponent(folder)}`);
    await page.getByRole("treeitem", { name: "shaderlens.toml" }).waitFor();

    return new Session(page, folder, settingsOf("Machine"), editor.pid, async () => {
      await browser.close();
      process.off("exit", stopEditor);
      if (stopEditor()) await once(editor, "exit");
      rmSync(home, { recursive: true, maxRetries: 5 });
    });
  }

  /** The inside of the layout view or the bindings table. */
  get view(): FrameLocator {
    return this.page.frameLocator("iframe.webview:visible").frameLocator("#active-frame");
  }

  /** Leaves the sample project for a workspace of several folders, each with its files. */
  async openWorkspace(folders: Record<string, Record<string, string>>): Promise<void> {
    const home = path.dirname(this.folder);
    for (const [folder, files] of Object.entries(folders)) {
      mkdirSync(path.join(home, folder));
      for (const [name, text] of Object.entries(files)) writeFileSync(path.join(home, folder, name), text);
    }
    const workspace = path.join(home, "all.code-workspace");
    writeFileSync(workspace, JSON.stringify({ folders: Object.keys(folders).map((folder) => ({ path: folder })) }));
    await this.page.goto(`${new URL(this.page.url()).origin}?workspace=${encodeURIComponent(workspace)}`);
  }

  /** Kills the program that this session's extension started, and waits until it has started another. */
  async crashServer(): Promise<void> {
    const running = () => spawnSync("pgrep", ["--session", String(this.editorPid), "--exact", "shaderlens"], { encoding: "utf8" });
    const old = running().stdout.trim();
    assert.match(old, /^\d+$/);
    process.kill(Number(old), "SIGKILL");
    for (let triesLeft = 1200; ["", old].includes(running().stdout.trim()); triesLeft--) {
      assert(triesLeft > 0, "no server was started");
      await delay(100);
    }
  }

  setMachineSettings(settings: object): void {
    writeFileSync(this.settingsFile, JSON.stringify(settings));
  }

  async choose(label: string): Promise<void> {
    const name = this.page.locator(".quick-input-list .label-name:visible");
    await name.filter({ has: this.page.getByText(label, { exact: true }) }).first().click();
  }

  private async quickOpen(text: string): Promise<void> {
    await this.page.keyboard.press("F1");
    await this.page.locator(".quick-input-box input").fill(text);
  }

  async run(command: string): Promise<void> {
    await this.quickOpen(`>${command}`);
    await this.choose(command);
  }

  async setTheme(name: string): Promise<void> {
    await this.run("Preferences: Color Theme");
    await this.page.getByPlaceholder("Select Color Theme").fill(name);
    await this.choose(name);
  }

  async open(file: string, tab = file): Promise<void> {
    const text = this.page.locator(`.editor-group-container.active .monaco-editor[data-uri$="/${tab}"] .view-line`).first();
    // The explorer may redraw its rows under the pointer, and then another file opens.
    await this.summon(text, () => this.page.getByRole("treeitem", { name: file }).dblclick());
  }

  async save(): Promise<void> {
    await this.page.keyboard.press("Control+s");
    await this.page.locator(".tab.active.dirty").waitFor({ state: "detached" });
  }

  async goTo(line: number, column: number): Promise<void> {
    await this.quickOpen(`:${line}:${column}`);
    await this.page.locator(".quick-input-list").getByText(`line ${line}`).waitFor();
    await this.page.keyboard.press("Enter");
    await this.status(`Ln ${line}, Col ${column}`);
  }

  /** Asks until a pop-up shows: VS Code drops such a request when diagnostics or providers change under it. */
  async summon(popUp: Locator, ask: () => Promise<void>): Promise<void> {
    for (let triesLeft = 15; ; triesLeft--) {
      await ask();
      try {
        await popUp.waitFor({ timeout: 5000 });
        return;
      } catch (error) {
        if (triesLeft === 0) throw error;
        await this.page.keyboard.press("Escape");
      }
    }
  }

  /** Applies the code action at the cursor whose title starts so. */
  async quickFix(title: string): Promise<void> {
    const rows = this.page.locator(".action-widget .monaco-list-row.action");
    await this.summon(rows.filter({ hasText: title }), () => this.page.keyboard.press("Control+."));
    // The list ignores the mouse until it has moved.
    while ((await rows.filter({ hasText: title }).and(this.page.locator(".focused")).count()) === 0) {
      await this.page.keyboard.press("ArrowDown");
    }
    await this.page.keyboard.press("Enter");
  }

  async status(text: string | RegExp): Promise<void> {
    await this.page.locator(".statusbar").getByText(text).waitFor();
  }

  /** Without the explorer, which `open` needs. */
  async wideScreenshot(name: string): Promise<void> {
    const explorer = this.page.locator(".explorer-folders-view");
    await this.page.getByRole("tab", { name: /^Explorer/ }).click();
    await explorer.waitFor({ state: "hidden" });
    await this.page.locator(".statusbar").hover();
    await this.view.locator("body").screenshot(); // Waits until the view has stopped resizing.
    await this.screenshot(name);
    // Not by the tab: VS Code ignores a second click on it within 300 ms.
    await this.run("View: Show Explorer");
    await explorer.waitFor();
  }

  async screenshot(name: string): Promise<void> {
    await this.page.screenshot({ path: `test/screenshots/${name}.png` });
  }
}

async function listeningAddress(log: NodeJS.ReadableStream): Promise<string> {
  for await (const line of createInterface(log)) {
    const address = /listening on (http:\S+)/.exec(line)?.[1];
    if (address) {
      log.resume();
      return address;
    }
  }
  throw new Error("code-server stopped before it listened");
}
