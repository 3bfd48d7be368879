import { existsSync, realpathSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';

export const PROJECT = resolve(import.meta.dirname, '../../..');

function onPath(...names) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/** The command line that starts code-server, or undefined when there is none. */
export function findCodeServer() {
  const { CODE_SERVER_PREFIX: prefix } = process.env;
  const installed = join(prefix ?? join(PROJECT, '.cache/code-server'), 'bin/code-server');
  if (prefix && !existsSync(installed))
    throw new Error(`CODE_SERVER_PREFIX is set, but ${installed} is missing.`);
  const program = existsSync(installed) ? installed : onPath('code-server');
  if (!program) return undefined;
  // conda-forge's wrapper runs whichever Node is on PATH, and splits its arguments at spaces.
  const bin = dirname(realpathSync(program));
  const direct = [join(bin, 'node'), join(bin, '../share/code-server/out/node/entry.js')];
  return direct.every(existsSync) ? direct : [program];
}

export function findChromium() {
  const path = process.env.CHROMIUM_PATH ?? onPath('chromium', 'chromium-browser', 'google-chrome');
  if (!path) throw new Error('code-server needs a browser: put chromium on PATH, or set CHROMIUM_PATH.');
  return path;
}
