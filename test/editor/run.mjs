// Installs context-triad.vsix in a real editor and runs the specs in test/editor/specs.
// usage: run.mjs [--grep TITLE] [SPEC…]   (a SPEC is any part of a file's name)
//
//   NAME.spec.mjs   drives the window with Playwright: `const editor = useEditor({…})` in a `describe`.
//   NAME.host.cjs   runs inside the extension host: it exports `workspace` (the options of `openEditor`)
//                   and `suite(host)`, which declares the tests.
//
// Both take `describe` and `it` from mocha. harness/index.mjs and driver/host.cjs hold the helpers.
// The editor is code-server when CODE_SERVER_PREFIX, .cache/code-server or PATH has one, else desktop VS Code.
import { readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import Mocha from 'mocha';
import { openEditor, uninstallEditor } from './harness/index.mjs';
import { installedEditor } from './harness/installation.mjs';

const SPECS = join(import.meta.dirname, 'specs');
const { values, positionals } = parseArgs({ options: { grep: { type: 'string' } }, allowPositionals: true });
const mochaOptions = { timeout: 300_000, slow: 60_000, grep: values.grep };
const totals = { passed: 0, failed: 0 };

function findSpecs() {
  const all = readdirSync(SPECS).filter((name) => /\.(spec\.mjs|host\.cjs)$/.test(name));
  const named = (part) => all.filter((name) => name.includes(basename(part)));
  const unknown = positionals.find((part) => named(part).length === 0);
  if (unknown) throw new Error(`No spec matches "${unknown}". There are: ${all.join(', ')}.`);
  return [...new Set(positionals.length > 0 ? positionals.flatMap(named) : all)].map((name) =>
    join(SPECS, name),
  );
}

async function runInWindow(file) {
  const mocha = new Mocha(mochaOptions).addFile(file);
  await mocha.loadFilesAsync();
  await new Promise((done) => {
    const runner = mocha.run(done);
    runner.on('pass', () => totals.passed++).on('fail', () => totals.failed++);
  });
}

async function runInHost(file) {
  const editor = await openEditor(createRequire(import.meta.url)(file).workspace);
  try {
    console.log(`\n  ${basename(file)}`);
    for (const { title, error } of await editor.evaluate(mochaInHost, file, mochaOptions)) {
      console.log(error ? `    ✗ ${title}\n${error.replace(/^/gm, '        ')}` : `    ✔ ${title}`);
      totals[error ? 'failed' : 'passed']++;
    }
  } finally {
    await editor.close();
  }
}

/** Sent to the extension host as text. */
function mochaInHost(host, file, options) {
  const mocha = new (host.require('mocha'))({ ...options, reporter: class {} });
  mocha.suite.emit('pre-require', globalThis, file, mocha);
  host.require(file).suite(host);
  const results = [];
  return new Promise((done) => {
    mocha
      .run(() => done(results))
      .on('pass', (test) => results.push({ title: test.fullTitle() }))
      .on('fail', (test, error) =>
        results.push({ title: test.fullTitle(), error: error.stack ?? `${error}` }),
      );
  });
}

function countFailure(error) {
  console.error(error);
  totals.failed++;
}

// Exiting runs the handlers that end the editors this run started.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(1));
try {
  const files = findSpecs();
  console.log(`Editor: ${(await installedEditor()).launcher.name}`);
  for (const file of files) await (file.endsWith('.cjs') ? runInHost : runInWindow)(file).catch(countFailure);
} catch (error) {
  countFailure(error.message);
}
await uninstallEditor();
console.log(`\n${totals.passed} passed, ${totals.failed} failed`);
process.exit(totals.failed > 0 || totals.passed === 0 ? 1 : 0);
