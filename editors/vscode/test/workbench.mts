import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import * as readline from "node:readline";
import type { TestContext } from "node:test";
import { chromium, type Page } from "playwright-core";

export const repository = path.resolve(import.meta.dirname, "../../..");

/** Ends a test that hangs. It is no limit on speed. */
const patience = 120_000;

const userSettings = {
  "breadcrumbs.enabled": false,
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "editor.stickyScroll.enabled": false,
  "extensions.autoCheckUpdates": false,
  "git.enabled": false,
  "telemetry.telemetryLevel": "off", // the built-in extensions do not heed the flag
  "window.commandCenter": false,
  "workbench.colorTheme": "Default Light Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

export function write(name: string, text: string): void {
  fs.mkdirSync(path.dirname(name), { recursive: true });
  fs.writeFileSync(name, text);
}

/** Installs bin/chartvet.vsix in a new code-server on loopback, and opens a new folder there in headless Chromium. */
export async function openWorkbench(t: TestContext, fill: (folder: string) => void): Promise<{ page: Page; folder: string }> {
  const home = fs.mkdtempSync(path.join(os.tmpdir(), "chartvet-"));
  const folder = path.join(home, "charts");
  fill(folder);
  write(path.join(home, "data/User/settings.json"), JSON.stringify(userSettings));

  const password = randomUUID();
  const env = {
    HOME: home,
    PATH: [path.join(repository, "bin"), process.env.PATH].join(path.delimiter),
    PASSWORD: password,
    VSCODE_CLI: "1", // or else a login shell replaces the PATH
    EXTENSIONS_GALLERY: "{}", // so that it asks no marketplace
  };
  const flags = ["--user-data-dir", path.join(home, "data")];
  execFileSync("code-server", [...flags, "--install-extension", path.join(repository, "bin/chartvet.vsix")], { env });
  flags.push("--bind-addr=127.0.0.1:0", "--disable-telemetry", "--disable-update-check", "--disable-workspace-trust", "--disable-proxy");
  // It gets a process group of its own, so that its children end with it.
  const server = spawn("code-server", flags, { env, detached: true, stdio: ["ignore", "pipe", "inherit"] });
  const ended = once(server, "close");
  t.after(async () => {
    if (server.pid !== undefined && server.exitCode === null) {
      process.kill(-server.pid, "SIGKILL");
    }
    await ended;
    fs.rmSync(home, { recursive: true, maxRetries: 5 });
  });
  const address = await addressIn(server.stdout);

  const browser = await chromium.launch({
    executablePath: execFileSync("sh", ["-c", 'command -v "${CHROMIUM:-chromium}"'], { encoding: "utf8" }).trim(),
    args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
  t.after(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 960, height: 540 } });
  page.setDefaultTimeout(patience);
  await page.request.post(`${address}login`, { form: { password } });
  await page.goto(`${address}?folder=${encodeURIComponent(folder)}`);
  await page.getByRole("treeitem", { name: ".chartvet.yaml" }).waitFor();
  return { page, folder };
}

async function addressIn(output: NodeJS.ReadableStream): Promise<string> {
  for await (const line of readline.createInterface({ input: output, signal: AbortSignal.timeout(patience) })) {
    const address = /listening on (http:\S+)/.exec(line)?.[1];
    if (address !== undefined) {
      setImmediate(() => output.resume()); // a full pipe would stop it
      return address;
    }
  }
  throw new Error("code-server did not start");
}

/** Types into the open list of choices, and takes the one with that label. */
export async function choose(page: Page, label: string, typed = label): Promise<void> {
  await page.locator(".quick-input-box input").fill(typed);
  await page.locator(".quick-input-list .label-name").getByText(label, { exact: true }).first().click();
}

export async function runCommand(page: Page, title: string): Promise<void> {
  await page.keyboard.press("F1");
  await choose(page, title, `>${title}`);
}

/** Opens a file with the cursor at a line and a column. */
export async function goTo(page: Page, name: string, line: number, column: number): Promise<void> {
  await page.keyboard.press("F1");
  await choose(page, path.basename(name), [name, line, column].join(":"));
  await page.locator(`.monaco-editor.focused[data-uri$="/${name}"]`).waitFor();
}
