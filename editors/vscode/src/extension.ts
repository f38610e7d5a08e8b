import * as vscode from "vscode";
import { pickEnvironment, pickKubeVersion } from "./pickers";
import { type Choices, Server } from "./server";
import { section } from "./settings";
import { showScope } from "./status";

let running: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const log = vscode.window.createOutputChannel("chartvet", { log: true });
  const server = new Server(log);
  running = server;
  const withChoices = (pick: (choices: Choices) => Promise<void>) => async (): Promise<void> => {
    const choices = await server.choices(vscode.window.activeTextEditor?.document.uri);
    if (choices) {
      await pick(choices);
    }
  };
  context.subscriptions.push(
    log,
    showScope(),
    vscode.commands.registerCommand("chartvet.pickKubeVersion", withChoices(pickKubeVersion)),
    vscode.commands.registerCommand("chartvet.pickEnvironment", withChoices(pickEnvironment)),
    vscode.commands.registerCommand("chartvet.restart", () => server.restart()),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration(`${section}.path`)) {
        await server.restart();
      } else if (change.affectsConfiguration(section)) {
        await server.sendScope();
      }
    }),
  );
  await server.restart();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
