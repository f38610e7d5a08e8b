import * as vscode from "vscode";
import { DidChangeConfigurationNotification, LanguageClient, RequestType } from "vscode-languageclient/node";
import { findProgram, programOptions } from "./program";
import { currentScope, section } from "./settings";

/** Files are chosen by path, since other extensions give them many languages. The server ignores YAML that is neither in a chart nor a release. */
export const documents = [
  { scheme: "file", pattern: "**/*.{yaml,yml,tpl,tmpl,gotmpl}" },
  { scheme: "file", pattern: "**/templates/**" },
  { scheme: "file", pattern: "**/values.schema.json" },
];

/** What the settings can be, for one file. */
export interface Choices {
  kubeVersions: string[];
  environments: string[];
}

const choicesRequest = new RequestType<{ textDocument?: { uri: string } }, Choices, void>("chartvet/choices");

/** The process of `chartvet lsp`. */
export class Server {
  readonly #log: vscode.LogOutputChannel;
  /** Each start waits for the one before, so that only one process runs. */
  #client: Promise<LanguageClient | undefined> = Promise.resolve(undefined);

  constructor(log: vscode.LogOutputChannel) {
    this.#log = log;
  }

  async restart(): Promise<void> {
    this.#client = this.stop().then(() => this.#start());
    await this.#client;
  }

  async stop(): Promise<void> {
    const client = await this.#client;
    try {
      await client?.dispose();
    } catch (error) {
      this.#log.warn(`The server did not stop in good order: ${String(error)}`);
    }
  }

  async sendScope(): Promise<void> {
    const client = await this.#client;
    await client?.sendNotification(DidChangeConfigurationNotification.type, { settings: { [section]: currentScope() } });
  }

  /** Starts the server if there is none, which tells the user why. */
  async choices(file: vscode.Uri | undefined): Promise<Choices | undefined> {
    if (!(await this.#client)) {
      await this.restart();
    }
    const client = await this.#client;
    return client?.sendRequest(choicesRequest, file ? { textDocument: { uri: file.toString() } } : {});
  }

  async #start(): Promise<LanguageClient | undefined> {
    const command = await findProgram();
    if (command === undefined) {
      return undefined;
    }
    const client = new LanguageClient(
      section,
      "chartvet",
      { command, args: ["lsp"], options: programOptions },
      { documentSelector: documents, initializationOptions: currentScope, outputChannel: this.#log },
    );
    try {
      await client.start();
      return client;
    } catch {
      return undefined; // the client has shown the error
    }
  }
}
