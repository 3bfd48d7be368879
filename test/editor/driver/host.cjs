const { createRequire } = require('node:module');
const { resolve } = require('node:path');
const vscode = require('vscode');
const { spyOnEngine } = require('./engine-spy.cjs');
const { waitFor } = require('./wait.cjs');

/** What an in-host spec, and a function passed to `editor.evaluate`, is given. */
function createHost(model) {
  const extension = () => vscode.extensions.getExtension('context-triad.context-triad');
  const root = process.env.TRIAD_TEST_ROOT;
  const uri = (path) => vscode.Uri.file(resolve(root, path));
  let shell;

  /** The terminal that `run` types into, once its shell integration is up. */
  async function terminal() {
    if (!shell || shell.exitStatus) shell = vscode.window.createTerminal({ name: 'test', cwd: root });
    shell.show(true);
    await waitFor('shell integration', () => shell.shellIntegration?.cwd);
    return shell;
  }

  async function typeAndAwait(text, event) {
    const target = await terminal();
    let seen;
    const listener = event((happened) => happened.terminal === target && (seen ??= happened));
    target.sendText(text, !/^[\x00-\x1f]$/.test(text));
    return waitFor(`the terminal to handle ${JSON.stringify(text)}`, () => seen, { interval: 10 }).finally(
      () => listener.dispose(),
    );
  }

  return {
    vscode,
    model,
    root,
    uri,
    waitFor,
    terminal,
    require: createRequire(process.env.TRIAD_TEST_MANIFEST),
    get extension() {
      return extension();
    },
    /** The window's facade, as the extension gives it to other extensions. */
    get triad() {
      return extension().exports.triad;
    },
    /** What the listeners hold, before the engine's gate. */
    snapshot: async () => (await spyOnEngine(extension().exports.triad)).snapshot,
    engineWorker: async () => (await spyOnEngine(extension().exports.triad)).worker,
    /** Opens a tab, with the cursor on `line` or lines `line` to `endLine` selected. */
    async open(path, line = 1, endLine = undefined) {
      const document = await vscode.workspace.openTextDocument(uri(path));
      const start = new vscode.Position(line - 1, 0);
      const selection = new vscode.Range(start, endLine ? document.lineAt(endLine - 1).range.end : start);
      return vscode.window.showTextDocument(document, { preview: false, selection });
    },
    /** Types a command into the terminal, and resolves to its exit code. */
    run: async (command) =>
      (await typeAndAwait(command, vscode.window.onDidEndTerminalShellExecution)).exitCode,
    /** Types a command that keeps running. */
    start: async (command) =>
      void (await typeAndAwait(command, vscode.window.onDidStartTerminalShellExecution)),
    /** Presses Ctrl+C, and resolves to the exit code. */
    interrupt: async () =>
      (await typeAndAwait('\x03', vscode.window.onDidEndTerminalShellExecution)).exitCode,
  };
}

module.exports = { createHost };
