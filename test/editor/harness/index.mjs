// What specs import. test/editor/run.mjs says how to write one.
import { execFile } from 'node:child_process';
import { readFileSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { promisify } from 'node:util';
import { after, afterEach, before } from 'mocha';
import { waitFor } from '../driver/wait.cjs';
import { openBridge } from './bridge.mjs';
import { installedEditor } from './installation.mjs';
import { PROJECT } from './programs.mjs';
import { workbenchActions } from './workbench.mjs';
import { createWorkspace } from './workspace.mjs';

export { uninstallEditor } from './installation.mjs';
export { waitFor };

/**
 * Opens a window on a fresh workspace with a throw-away home, and waits until the extension is active.
 *
 * @param {object} [options]
 * @param {string} [options.example] A folder of examples/ to start from.
 * @param {Record<string, string | Uint8Array>} [options.files] The project's files.
 * @param {Record<string, string | Uint8Array>} [options.homeFiles] Files under the throw-away HOME.
 * @param {object} [options.settings] User settings.
 * @param {object} [options.env] Extra environment variables.
 * @param {string} [options.name] The project folder's name.
 * @param {boolean} [options.git] Commits the files to a new repository.
 * @param {string[]} [options.folders] Opens these folders of the project as a multi-root workspace.
 * @param {boolean} [options.noFolder] Opens an empty window.
 * @param {boolean} [options.restricted] Leaves the workspace untrusted.
 * @param {boolean} [options.disabled] Keeps the extension from running, for a baseline.
 * @param {boolean} [options.dormant] Does not wait for the extension to activate.
 * @param {{ width: number, height: number }} [options.viewport]
 * @param {(workspace: object) => unknown} [options.prepare] Runs before the editor starts.
 */
export async function openEditor(options = {}) {
  const { base, extensions, launcher } = await installedEditor();
  const workspace = createWorkspace(base, options);
  await options.prepare?.(workspace);
  const socket = join(process.platform === 'win32' ? '\\\\.\\pipe' : '', workspace.base, 'driver.sock');
  const bridge = await openBridge(socket);
  const { evaluate } = bridge;
  const { page, close } = await launcher.open({
    target: workspace.target,
    viewport: options.viewport ?? { width: 1280, height: 800 },
    args: [
      ...['--user-data-dir', workspace.userData, '--extensions-dir', extensions],
      ...(options.restricted ? [] : ['--disable-workspace-trust']),
    ],
    env: {
      ...workspace.env,
      TRIAD_TEST_SOCKET: socket,
      TRIAD_TEST_ROOT: workspace.root,
      TRIAD_TEST_MANIFEST: join(PROJECT, 'package.json'),
    },
  });
  page.setDefaultTimeout(90_000);
  const activated = () =>
    options.disabled || options.dormant
      ? evaluate(() => {})
      : evaluate(
          async ({ extension, waitFor }) => void (await waitFor('activation', () => extension.isActive)),
        );
  const readLogs = (name) =>
    readdirSync(join(workspace.userData, 'logs'), { recursive: true })
      .filter((path) => basename(path) === name)
      .map((path) => readFileSync(join(workspace.userData, 'logs', path), 'utf8'))
      .join('');

  const editor = {
    ...workspace,
    ...workbenchActions(page, evaluate),
    page,
    /** Runs `(host, ...args) => result` in the extension host: see driver/host.cjs. It cannot see outer variables. */
    evaluate,
    /** Runs a command by id, and waits for it to finish. */
    command: (...args) => evaluate(({ vscode }, ...rest) => vscode.commands.executeCommand(...rest), ...args),
    open: (...args) => evaluate(async ({ open }, ...rest) => void (await open(...rest)), ...args),
    terminal: {
      run: (command) => evaluate(({ run }, text) => run(text), command),
      start: (command) => evaluate(({ start }, text) => start(text), command),
      interrupt: () => evaluate(({ interrupt }) => interrupt()),
    },
    model: {
      script: (...replies) => evaluate(({ model }, list) => void model.replies.push(...list), replies),
      requests: () => evaluate(({ model }) => model.requests),
    },
    /** Runs the installed extension's CLI in the project, with the window's home. Resolves to its stdout. */
    async cli(...args) {
      const cli = join(await evaluate(({ extension }) => extension.extensionPath), 'dist/cli.js');
      const where = { cwd: workspace.root, env: workspace.env };
      return (await promisify(execFile)(process.execPath, [cli, ...args], where)).stdout;
    },
    /** The extension's log channel, or another of the editor's log files. */
    log: (name = 'Context Triad.log') => readLogs(name),
    async reload() {
      await evaluate(
        ({ vscode }) => void setTimeout(vscode.commands.executeCommand, 100, 'workbench.action.reloadWindow'),
      );
      bridge.expectReload();
      await activated();
    },
    close: () => close().finally(bridge.close),
  };
  try {
    await activated();
    await page.bringToFront();
  } catch (error) {
    await editor.close();
    throw error;
  }
  return editor;
}

/** Inside `describe`: one window for all its tests. A failure leaves a screenshot and prints the log's end. */
export function useEditor(options) {
  const editor = {};
  before(async () => void Object.assign(editor, await openEditor(options)));
  afterEach(async function () {
    if (this.currentTest.state !== 'failed') return;
    console.log(`      screenshot: ${await editor.screenshot(`failed-${this.currentTest.title}`)}`);
    console.log(editor.log().split('\n').slice(-15).join('\n').replace(/^/gm, '      '));
    await editor.page.keyboard.press('Escape');
  });
  after(() => editor.close?.());
  return editor;
}
