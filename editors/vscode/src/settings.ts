import * as vscode from "vscode";

export const section = "chartvet";

/** The settings that narrow what the server checks. An empty one leaves that to the chart's configuration. */
export interface Scope {
  kubeVersion: string;
  environment: string;
}

export function currentScope(): Scope {
  const settings = vscode.workspace.getConfiguration(section);
  return { kubeVersion: settings.get("kubeVersion", ""), environment: settings.get("environment", "") };
}

export async function changeScope(name: keyof Scope, value: string): Promise<void> {
  const target = vscode.workspace.workspaceFolders ? vscode.ConfigurationTarget.Workspace : vscode.ConfigurationTarget.Global;
  await vscode.workspace.getConfiguration(section).update(name, value, target);
}
