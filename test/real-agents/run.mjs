// Runs the real Codex and Gemini CLIs against a scripted model, with no network but loopback. Linux only.
// usage: run.mjs [codex] [gemini]
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { cleanEnv } from '../support/clean-env.mjs';
import { AGENTS, CACHE } from './agents.mjs';

function fail(message) {
  console.error(message);
  process.exit(1);
}

function isInstalled({ name, version }) {
  const manifest = join(CACHE, 'node_modules', name, 'package.json');
  return existsSync(manifest) && JSON.parse(readFileSync(manifest, 'utf8')).version === version;
}

const ids = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(AGENTS);
const unknown = ids.find((id) => !Object.hasOwn(AGENTS, id));
if (unknown) fail(`Unknown agent "${unknown}". Choose from: ${Object.keys(AGENTS).join(', ')}.`);

const isolated = ['--net', ...(process.getuid?.() === 0 ? [] : ['--map-root-user']), 'sh', '-c'];
const withLoopback = 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"';
if (spawnSync('unshare', [...isolated, withLoopback, 'sh', 'true']).status !== 0)
  fail(
    'The agents run only in a network namespace, which needs Linux, `unshare`, `ip` and the right to make one.',
  );

const packages = Object.values(AGENTS).map((agent) => agent.package);
if (!packages.every(isInstalled)) {
  const pinned = packages.map(({ name, version }) => `${name}@${version}`);
  const options = ['--prefix', CACHE, '--save-exact', '--ignore-scripts', '--no-audit', '--no-fund'];
  execFileSync('npm', ['install', ...options, ...pinned], { stdio: 'inherit' });
}

const home = mkdtempSync(join(tmpdir(), 'triad-agents-'));
const spec = [process.execPath, '--test-reporter=spec', join(import.meta.dirname, 'agents.spec.mjs'), ...ids];
const { status } = spawnSync('unshare', [...isolated, withLoopback, 'sh', ...spec], {
  env: cleanEnv(home),
  stdio: ['ignore', 'inherit', 'inherit'],
});
rmSync(home, { recursive: true, force: true });
process.exit(status ?? 1);
