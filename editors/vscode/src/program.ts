import { execFile } from "node:child_process";
import * as os from "node:os";
import * as path from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";
import { section } from "./settings";

const installPage = "https://github.com/chartvet/chartvet/blob/main/docs/install.md";

/** Not the workspace: Windows looks for a program in the working directory before the PATH. */
export const programOptions = { cwd: os.homedir() };

/** Returns the program to run. If it cannot be run, this tells the user how to get it. */
export async function findProgram(): Promise<string | undefined> {
  const program = configuredProgram();
  try {
    await promisify(execFile)(program, ["--version"], { ...programOptions, timeout: 30_000 });
    return program;
  } catch (error) {
    const missing = error instanceof Error && "code" in error && error.code === "ENOENT";
    void offerHelp(missing ? `"${program}" was not found.` : `"${program}" does not run: ${String(error)}.`);
    return undefined;
  }
}

function configuredProgram(): string {
  const program = vscode.workspace.getConfiguration(section).get<string>("path", "").trim() || "chartvet";
  if (program.startsWith("~/")) {
    return path.join(os.homedir(), program.slice("~/".length));
  }
  const folder = vscode.workspace.workspaceFolders?.[0];
  return folder && path.basename(program) !== program ? path.resolve(folder.uri.fsPath, program) : program;
}

async function offerHelp(problem: string): Promise<void> {
  const remedies = [
    { title: "How to Install", apply: () => vscode.env.openExternal(vscode.Uri.parse(installPage)) },
    { title: "Set Path", apply: () => vscode.commands.executeCommand("workbench.action.openSettings", `${section}.path`) },
    { title: "Try Again", apply: () => vscode.commands.executeCommand("chartvet.restart") },
  ];
  const advice = `Run "go install ./cmd/chartvet" in a clone of chartvet, and put the program on the PATH or set ${section}.path.`;
  const remedy = await vscode.window.showErrorMessage(`${problem} ${advice}`, ...remedies);
  await remedy?.apply();
}
