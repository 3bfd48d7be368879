import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { describe, expect, it } from 'vitest';
import { SETTINGS } from '../src/settings/schema';
import { sandbox } from './support/sandbox';

const read = (path: string) => readFileSync(path, 'utf8');

describe('the docs', () => {
  it('have a library example that runs against the built package', () => {
    const { root, env, write } = sandbox();
    mkdirSync(join(root, 'node_modules'));
    symlinkSync(resolve('.'), join(root, 'node_modules/context-triad'), 'junction');
    const example = write('example.mjs', /```js\n([^]*?)```/.exec(read('docs/api.md'))[1]);
    const output = execFileSync(process.execPath, [example], { cwd: root, env, encoding: 'utf8' });
    for (const part of ['Checkout is down', 'small diffs', 'whole cents', 'SHOP-7', 'a cent short'])
      expect(output).toContain(part);
  });

  it('promise types, which compile with no other package', () => {
    const { root, env, write } = sandbox();
    write('index.d.ts', read('dist/index.d.ts'));
    const tsc = [resolve('node_modules/typescript/bin/tsc'), '--noEmit', '--strict', '--target', 'es2022'];
    const { status, stdout } = spawnSync(process.execPath, [...tsc, 'index.d.ts'], {
      cwd: root,
      env,
      encoding: 'utf8',
    });
    expect({ status, stdout }).toEqual({ status: 0, stdout: '' });
  });

  it('list every setting (npm run manifest)', () => {
    const reference = read('docs/reference.md');
    expect(
      Object.entries(SETTINGS).filter(
        ([key, { description }]) => !reference.includes(`triad.${key}`) || !reference.includes(description),
      ),
    ).toEqual([]);
  });

  it('link only to files that exist', () => {
    const pages = ['README.md', ...readdirSync('docs').map((name) => `docs/${name}`)];
    const links = pages.flatMap((page) =>
      [...read(page).matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, target]) => join(dirname(page), target)),
    );
    expect(links.length).toBeGreaterThan(10);
    expect(links.filter((path) => !existsSync(path))).toEqual([]);
  });
});
