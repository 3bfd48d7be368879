// A made-up project for benchmarks and replays: modules whose functions call into one another.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { cleanEnv } from '../../test/support/clean-env.mjs';

const NOUNS =
  `invoice basket coupon parcel refund ledger vendor ticket review wallet tariff bundle courier depot
  quota rebate receipt permit docket voucher pallet tender levy stipend escrow dividend cargo manifest berth kiosk`.split(
    /\s+/,
  );
const VERBS = 'load merge split round price audit settle cancel renew export verify adjust'.split(' ');
const FACETS = 'Total Draft Batch Limit Share Window Margin History Queue'.split(' ');

export const START = Date.parse('2026-06-01T09:00:00Z');

const capital = (word) => word[0].toUpperCase() + word.slice(1);
const nounOf = (m) => NOUNS[m % NOUNS.length] + (m < NOUNS.length ? '' : Math.floor(m / NOUNS.length));
const nameOf = (m, f) =>
  VERBS[f % VERBS.length] + capital(nounOf(m)) + FACETS[Math.floor(f / VERBS.length) % FACETS.length];

const HEADER_LINES = 2;
const FUNCTION_LINES = 11;

/** Each even function calls the next one of the next module. `marker` is a line that only this function has. */
function describeFunction(m, f, modules, extension) {
  const name = nameOf(m, f);
  const marker = `const ${nounOf(m)}Rate = options.rate ?? ${1000 * m + f + 1};`;
  const step = f % 2 === 0 ? `next.${nameOf((m + 1) % modules, f + 1)}([entry])` : 'entry.amount';
  const source = `export function ${name}(entries, options = {}) {
  ${marker}
  let sum = 0;
  for (const entry of entries) {
    if (entry.skipped) continue;
    sum += ${step} * ${nounOf(m)}Rate;
  }
  if (Number.isNaN(sum)) throw new RangeError('${name} got an entry without an amount');
  return sum;
}
`;
  return {
    name,
    marker,
    source,
    path: `src/${nounOf(m)}.${extension}`,
    line: HEADER_LINES + f * FUNCTION_LINES + 2,
  };
}

/** `functions` must be even. Call `remove` when done. */
export function makeProject({ modules = 12, functions = 12, extension = 'js' } = {}) {
  const base = realpathSync(mkdtempSync(join(tmpdir(), 'triad-project-')));
  const root = join(base, 'project');
  const env = cleanEnv(base);
  const fn = (m, f) => describeFunction(m % modules, f % functions, modules, extension);
  const textOf = (m) =>
    `import * as next from './${nounOf((m + 1) % modules)}.js';\n\n${Array.from({ length: functions }, (_, f) => fn(m, f).source).join('\n')}`;
  const write = (path, text) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
    utimesSync(join(root, path), new Date(START - 1000), new Date(START - 1000));
  };
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.com', ...args], {
      cwd: root,
      env,
      stdio: 'pipe',
    });
  const commit = () => {
    git('init', '-q', '-b', 'main');
    git('add', '-A');
    git('commit', '-qm', 'Work');
  };
  write('package.json', '{ "type": "module" }\n');
  for (let m = 0; m < modules; m++) write(fn(m, 0).path, textOf(m));
  return {
    base,
    root,
    env,
    home: env.TRIAD_HOME,
    fn,
    textOf,
    write,
    commit,
    remove: () => rmSync(base, { recursive: true, force: true, maxRetries: 5 }),
  };
}
