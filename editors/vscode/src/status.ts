import * as vscode from "vscode";
import { documents } from "./server";
import { currentScope } from "./settings";

/** Shows what is checked in the status bar, while a file that the server may check is in front. */
export function showScope(): vscode.Disposable {
  const versions = createItem("Kubernetes versions", "chartvet.pickKubeVersion");
  const environment = createItem("environment", "chartvet.pickEnvironment");
  const update = (): void => {
    const scope = currentScope();
    versions.text = `Kubernetes: ${scope.kubeVersion || "as configured"}`;
    environment.text = `Environment: ${scope.environment || "as configured"}`;
    const document = vscode.window.activeTextEditor?.document;
    for (const item of [versions, environment]) {
      if (document && vscode.languages.match(documents, document) > 0) {
        item.show();
      } else {
        item.hide();
      }
    }
  };
  update();
  return vscode.Disposable.from(
    versions,
    environment,
    vscode.window.onDidChangeActiveTextEditor(update),
    vscode.workspace.onDidChangeConfiguration(update),
  );
}

function createItem(subject: string, command: string): vscode.StatusBarItem {
  const item = vscode.window.createStatusBarItem(command, vscode.StatusBarAlignment.Left);
  item.name = `chartvet: ${subject}`;
  item.tooltip = `Pick the ${subject} for chartvet`;
  item.command = command;
  return item;
}
