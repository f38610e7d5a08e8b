import * as vscode from "vscode";
import type { Choices } from "./server";
import { changeScope, currentScope } from "./settings";

interface Option extends vscode.QuickPickItem {
  /** Gives undefined if the user backs out. */
  value: () => string | Thenable<string | undefined>;
}

const asConfigured: Option = { label: "As configured", description: "what chartvet check would take", value: () => "" };

function optionOf(name: string): Option {
  return { label: name, value: () => name };
}

async function pick(title: string, options: Option[]): Promise<string | undefined> {
  const option = await vscode.window.showQuickPick([asConfigured, ...options], { title });
  return option?.value();
}

export async function pickKubeVersion({ kubeVersions }: Choices): Promise<void> {
  const range: Option = {
    label: "A range…",
    value: () => vscode.window.showInputBox({ prompt: "Kubernetes versions, such as >=1.28 <1.34", value: currentScope().kubeVersion }),
  };
  const picked = await pick("Kubernetes versions to check", [range, ...kubeVersions.map(optionOf)]);
  if (picked !== undefined) {
    await changeScope("kubeVersion", picked);
  }
}

export async function pickEnvironment({ environments }: Choices): Promise<void> {
  const title = environments.length > 0 ? "Environment to check" : "No .chartvet.yaml names an environment for this file";
  const picked = await pick(title, environments.map(optionOf));
  if (picked !== undefined) {
    await changeScope("environment", picked);
  }
}
