// Starts `skirmish lsp` for .skill files.
"use strict";

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

/** @returns {Promise<void>} */
async function stop() {
  const stopping = client;
  client = undefined;
  if (stopping?.isRunning()) await stopping.dispose();
}

/** @returns {Promise<void>} */
async function start() {
  await stop();
  const command = vscode.workspace.getConfiguration("skirmish").get("path", "") || "skirmish";
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "skirmish" }));
  client = new LanguageClient("skirmish", "Skirmish", { command, args: ["lsp"] }, { documentSelector });
  try {
    await client.start();
  } catch {
    const message = `Could not run "${command} lsp". Put skirmish on your PATH, or say where it is in skirmish.path.`;
    vscode.window.showErrorMessage(message, "Open the setting").then((choice) => {
      if (choice) vscode.commands.executeCommand("workbench.action.openSettings", "skirmish.path");
    });
  }
}

/**
 * @param {vscode.ExtensionContext} context
 * @returns {Promise<void>}
 */
function activate(context) {
  context.subscriptions.push(
    vscode.commands.registerCommand("skirmish.restart", start),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("skirmish.path") && start()),
  );
  return start();
}

module.exports = { activate, deactivate: stop };
