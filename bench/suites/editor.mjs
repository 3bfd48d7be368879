// The packaged extension in a real editor, with 30 tabs of 1,000 lines, 500 diagnostics and a 5 MB log.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { createVSIX } from '@vscode/vsce';
import { openEditor, uninstallEditor, waitFor } from '../../test/editor/harness/index.mjs';
import { installedEditor } from '../../test/editor/harness/installation.mjs';
import { findCodeServer } from '../../test/editor/harness/programs.mjs';

const TABS = 30;
const EDITS = 10_000;
const COMMANDS = 1000;
const SETTLING_MS = 8000;
const PATHS = Array.from({ length: TABS }, (_, i) => `shop/module_${i}.py`);

const source = (file) =>
  Array.from(
    { length: 200 },
    (_, i) =>
      `def price_${file}_${i}(cart, rate):\n    total = sum(item.cents for item in cart)\n    tax = round(total * rate) + ${i}\n    return total + tax\n\n`,
  ).join('');

const FILES = {
  ...Object.fromEntries(PATHS.map((path, i) => [path, source(i)])),
  'check.js': `
    const line = (i) => 'tests/test_' + i + '.py::test_price_of_a_cart_with_many_items_and_a_coupon PASSED\\n';
    for (let size = 0, i = 0; size < 5e6; i += 1000) {
      const block = Array.from({ length: 1000 }, (_, j) => line(i + j)).join('');
      process.stdout.write(block);
      size += block.length;
    }
    console.log('Traceback (most recent call last):\\n  File "shop/module_7.py", line 503, in price_7_100');
    console.log('TypeError: the rate is missing');
    process.exitCode = 1;`,
};

/** Drawing is the browser's work and not what is measured, so there is little to draw. */
const WINDOW = {
  files: FILES,
  git: true,
  viewport: { width: 800, height: 500 },
  settings: { 'editor.minimap.enabled': false, 'git.enabled': false, 'files.hotExit': 'off' },
};

const atMost = (name, value, unit, target) => ({
  name,
  value: Number(value.toFixed(2)),
  unit,
  target,
  ok: value <= target,
});

/** The editor's own record of loading the bundle and calling `activate`. */
async function activationMs(editor) {
  await editor.command('workbench.action.showRuntimeExtensions');
  await editor.command('workbench.action.focusActiveEditorGroup');
  const row = editor.page.locator('.runtime-extensions-editor .extension', {
    hasText: /Context Triad(?! test)/,
  });
  const text = await waitFor('the activation time', async () => {
    await editor.page.locator('.runtime-extensions-editor').hover();
    await editor.page.mouse.wheel(0, 200);
    return row.locator('.activation-time').innerText({ timeout: 300 });
  });
  await editor.command('workbench.action.closeAllEditors');
  return Number(/(\d+) ?ms/.exec(text)[1]);
}

/** At start-up a dozen extensions and the window's drawing share the cores, so this activates it after them. */
async function settledActivationMs() {
  const { extensions } = await installedEditor();
  const folder = readdirSync(extensions).find((name) => /^context-triad\.context-triad-\d/.test(name));
  const path = join(extensions, folder, 'package.json');
  const manifest = readFileSync(path, 'utf8');
  writeFileSync(path, JSON.stringify({ ...JSON.parse(manifest), activationEvents: [] }));
  const editor = await openEditor({ ...WINDOW, dormant: true });
  try {
    await delay(SETTLING_MS);
    await editor.evaluate(async ({ extension }) => {
      if (extension.isActive) throw new Error('The extension was active already.');
      await extension.activate();
    });
    return await activationMs(editor);
  } finally {
    await editor.close();
    writeFileSync(path, manifest);
  }
}

// The functions that take `host` run in the extension host.

async function openTabsWithDiagnostics({ vscode, open, uri }, paths) {
  const collection = vscode.languages.createDiagnosticCollection('bench');
  await open(paths[7], 500);
  for (const path of paths) {
    await vscode.workspace.openTextDocument(uri(path));
    await vscode.commands.executeCommand('vscode.open', uri(path), { background: true, preview: false });
  }
  for (const path of paths.slice(0, 25)) {
    const at = (i) =>
      new vscode.Diagnostic(new vscode.Range(i * 45, 0, i * 45, 3), `Name "rate_${i}" is not defined`, i % 2);
    collection.set(
      uri(path),
      Array.from({ length: 20 }, (_, i) => at(i)),
    );
  }
}

async function copyMs({ vscode, engineWorker }, fromCold) {
  await vscode.env.clipboard.writeText('');
  if (fromCold) await (await engineWorker()).terminate();
  const start = performance.now();
  await vscode.commands.executeCommand('triad.copyContext');
  const elapsed = performance.now() - start;
  if (!(await vscode.env.clipboard.readText()).includes('the rate is missing'))
    throw new Error('The failure was not copied.');
  return elapsed;
}

/** Makes edits and runs commands under the profiler. Time in the extension includes the snapshots that they cause. */
async function work({ vscode, uri, require, terminal, waitFor }, paths, edits, commands) {
  const session = new (require('node:inspector/promises').Session)();
  session.connect();
  await session.post('Profiler.enable');
  const msInExtension = async (action) => {
    await session.post('Profiler.start');
    await action();
    const { nodes, samples, timeDeltas } = (await session.post('Profiler.stop')).profile;
    const byId = new Map(nodes.map((node) => [node.id, node]));
    const ours = new Set();
    const visit = ({ id, callFrame, children = [] }, isInside) => {
      if (isInside || /context-triad.*dist.extension\.js/.test(callFrame.url)) ours.add(id);
      for (const child of children) visit(byId.get(child), ours.has(id));
    };
    visit(nodes[0], false);
    if (ours.size === 0) throw new Error('The profile holds nothing of the extension.');
    return samples.reduce((sum, id, i) => sum + (ours.has(id) ? timeDeltas[i] : 0), 0) / 1000;
  };

  const editMs = await msInExtension(async () => {
    for (let made = 0; made < edits; made += 25) {
      const edit = new vscode.WorkspaceEdit();
      for (const path of paths.slice(0, 25))
        edit.insert(uri(path), new vscode.Position((made * 7) % 1000, 0), made % 100 ? ' ' : '\n');
      await vscode.workspace.applyEdit(edit);
    }
  });
  const shell = await terminal();
  shell.hide();
  let ended = 0;
  const listener = vscode.window.onDidEndTerminalShellExecution(() => ended++);
  const commandMs = await msInExtension(async () => {
    for (let sent = 1; sent <= commands; sent++) {
      shell.sendText(sent % 10 ? `seq ${sent % 50}` : `ls missing-${sent}`);
      if (sent % 10 === 0) await waitFor('the commands', () => ended >= sent, { interval: 10 });
    }
  });
  listener.dispose();
  session.disconnect();
  return { editMs, commandMs };
}

/** The whole extension host with its worker threads, after a collection. */
async function residentMb({ require }) {
  const session = new (require('node:inspector/promises').Session)();
  session.connect();
  await session.post('HeapProfiler.collectGarbage');
  session.disconnect();
  await new Promise((done) => setTimeout(done, 2000));
  return process.memoryUsage.rss() / 2 ** 20;
}

/** An idle window without the extension, so what the editor itself spends on the work counts against us. */
async function baselineMb() {
  const editor = await openEditor({ ...WINDOW, disabled: true });
  try {
    if (await editor.evaluate(({ extension }) => extension?.isActive))
      throw new Error('The baseline runs the extension.');
    return await editor.evaluate(residentMb);
  } finally {
    await editor.close();
  }
}

async function measure(editor, baseline) {
  const activation = await activationMs(editor);
  await editor.evaluate(openTabsWithDiagnostics, PATHS);
  await editor.terminal.run('node check.js');
  const firstCopy = await editor.evaluate(copyMs, false);
  const halves = [];
  for (let i = 0; i < 2; i++) {
    const spent = await editor.evaluate(work, PATHS, EDITS / 2, COMMANDS / 2);
    await editor.evaluate(copyMs, false);
    halves.push({ ...spent, mb: await editor.evaluate(residentMb) });
  }
  const [first, second] = halves;
  return [
    { name: 'Activation while the window starts', value: activation, unit: 'ms' },
    atMost('First Copy after the failure', firstCopy, 'ms', 2000),
    atMost('Extension-host time for each edit', (first.editMs + second.editMs) / EDITS, 'ms', 1),
    // A start, an end and at least one piece of output.
    atMost(
      'Extension-host time for each terminal event',
      (first.commandMs + second.commandMs) / (3 * COMMANDS),
      'ms',
      1,
    ),
    atMost(
      'Memory added after 10,000 edits and 1,000 commands, with workers',
      second.mb - baseline,
      'MB',
      300,
    ),
    atMost('Its growth over the second half', second.mb - first.mb, 'MB', 30),
    {
      name: 'Copy that has to restart the engine',
      value: Math.round(await editor.evaluate(copyMs, true)),
      unit: 'ms',
    },
  ];
}

export default async () => {
  if (!findCodeServer() && !process.env.VSCODE_VERSION) {
    console.error('editor: skipped. Set CODE_SERVER_PREFIX, or VSCODE_VERSION to download desktop VS Code.');
    return [];
  }
  await createVSIX({
    packagePath: 'context-triad.vsix',
    dependencies: false,
    allowMissingRepository: true,
    rewriteRelativeLinks: false,
  });
  try {
    const baseline = await baselineMb();
    const editor = await openEditor(WINDOW);
    const rows = await measure(editor, baseline).finally(editor.close);
    return [
      atMost('Activation in a settled window, bundle load included', await settledActivationMs(), 'ms', 50),
      ...rows,
    ];
  } finally {
    await uninstallEditor();
  }
};
