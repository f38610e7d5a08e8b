import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { test } from "node:test";
import { choose, goTo, openWorkbench, repository, runCommand, write } from "./workbench.mts";

const release = `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: shop}
spec:
  source: {path: shop, helm: {valuesObject: {networkPolicy: {enabled: true}}}}
`;

await test("the extension in code-server", async (t) => {
  const { page, folder } = await openWorkbench(t, (folder) => {
    fs.cpSync(path.join(repository, "testdata/example"), path.join(folder, "shop"), { recursive: true });
    write(path.join(folder, ".git/HEAD"), "");
    write(path.join(folder, ".chartvet.yaml"), "environments: [{name: plain, chart: shop}]\n");
    write(path.join(folder, "deploy/shop.yaml"), release);
  });
  const errors = page.locator(".squiggly-error").first();
  const hover = page.locator(".monaco-hover:visible");
  const showHover = () => runCommand(page, "Show or Focus Hover");

  await t.test("shows a diagnostic and a hover", async () => {
    await goTo(page, "templates/ingress.yaml", 18, 33);
    await errors.waitFor();
    await runCommand(page, "View: Toggle Primary Side Bar Visibility");
    await showHover();
    await hover.getByText("here the dot is an item of .Values.ingress.hosts").waitFor();
    await hover.getByText(/^Quick Fix/).waitFor();
    await page.screenshot({ path: path.join(repository, "bin/vscode.png") });
    await page.keyboard.press("Escape");

    await goTo(page, "templates/ingress.yaml", 1, 26);
    await showHover();
    await hover.getByText("Holds: ingress.enabled").waitFor();
    assert.match(await hover.innerText(), /\.Values\.ingress\.enabled: boolean, by default\s+false/);
    await page.keyboard.press("Escape");
  });

  await t.test("applies a quick fix", async () => {
    await goTo(page, "templates/ingress.yaml", 18, 35);
    await page.keyboard.press("Control+.");
    await page.locator(".action-widget").getByText("Read from the root with $").waitFor();
    await page.keyboard.press("Enter");
    await page.locator(".view-line", { hasText: "{{ $.Values.service.port }}" }).waitFor();
    await errors.waitFor({ state: "detached" });
  });

  await t.test("completes a value", async () => {
    await goTo(page, "templates/service.yaml", 1, 1);
    await page.keyboard.type("# {{ .Values.autoscaling.");
    await page.locator(".suggest-widget").getByText("maxReplicas").waitFor();
    await page.keyboard.press("Escape");
    await runCommand(page, "File: Revert File");
  });

  await t.test("dims dead code", async () => {
    await goTo(page, "templates/_helpers.tpl", 14, 1);
    await page.locator(".squiggly-inline-unnecessary", { hasText: /^autoscaling\/v2$/ }).waitFor();
  });

  await t.test("checks the Kubernetes version that is picked", async () => {
    await goTo(page, "templates/autoscaler.yaml", 1, 1);
    await errors.waitFor();
    await page.getByText("Kubernetes: as configured").click();
    await choose(page, "1.22");
    await page.getByText("Kubernetes: 1.22").waitFor();
    await errors.waitFor({ state: "detached" });
  });

  await t.test("checks the environment that is picked", async () => {
    await goTo(page, "templates/networkpolicy.yaml", 1, 1);
    await errors.waitFor();
    await page.getByText("Environment: as configured").click();
    await choose(page, "plain");
    await page.getByText("Environment: plain").waitFor();
    await errors.waitFor({ state: "detached" });
  });

  await t.test("checks a release", async () => {
    await goTo(page, "deploy/shop.yaml", 5, 1);
    await errors.waitFor();
  });

  await t.test("says how to get a missing program", async () => {
    write(path.join(folder, ".vscode/settings.json"), JSON.stringify({ "chartvet.path": "no-chartvet" }));
    await page.locator(".notifications-toasts").getByText(/"no-chartvet" was not found\. Run "go install /).waitFor();
  });
});
