import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { failedRun, minutesAgo, passedRun, SECRET, shop } from '../support/shop';

async function contextAfter(commands, more = {}) {
  const { triad, editor } = shop();
  Object.assign(editor, { commands }, more);
  return triad.assemble();
}
const ERROR = '-1800 == 180';

describe('terminal failures', () => {
  it('come with their test and the code that probably causes them', async () => {
    const { text } = await contextAfter([failedRun()]);
    expect(text).toContain(ERROR);
    expect(text).toContain('assert.equal(applyDiscount(200, 10), 180);');
    expect(text).toContain('return total - total * percent;');
    expect(text).not.toContain('ship12');
  });

  it('leave out the source that the runner quotes, unless the file has changed since', async () => {
    const frame = (title) => `FAIL test/cart.test.js > takes ten percent off
AssertionError: ${ERROR}
 ❯ test/cart.test.js:6:10
      5| test('${title}', () => {
      6|   assert.equal(applyDiscount(200, 10), 180);
`;
    const terminalAfter = async (title) =>
      (await contextAfter([failedRun({ output: frame(title) })])).text.split('## Terminal');
    const [code, terminal] = await terminalAfter('takes ten percent off');
    expect(code).toContain("test('takes ten percent off'");
    expect(terminal).not.toContain('5| test(');
    expect(terminal).toContain('6|   assert.equal');
    expect((await terminalAfter('had another name'))[1]).toContain("5| test('had another name'");
  });

  it('are found in the output when a pipe hides the exit code', async () => {
    expect((await contextAfter([failedRun({ command: 'npm test | tail', exitCode: 0 })])).text).toContain(
      'failed (by its output)',
    );
  });

  it('are retired by a passing rerun', async () => {
    const { text } = await contextAfter([failedRun(), passedRun()]);
    expect(text).not.toContain(ERROR);
    expect(text).toContain('`npm test` passed');
  });

  it.each([
    ['another check', passedRun({ command: 'npm run lint' })],
    ['the same script in another package', passedRun({ cwd: 'src' })],
    ['an interrupted rerun', passedRun({ exitCode: 130, output: '^C' })],
    ['an earlier pass', passedRun({ endedAt: minutesAgo(9) })],
  ])('outlive %s', async (_, run) => {
    expect((await contextAfter([failedRun(), run])).text).toContain(ERROR);
  });

  it('do not include Ctrl+C', async () => {
    const { items } = await contextAfter([{ command: 'npm run dev', exitCode: 130, output: 'ready\n^C' }]);
    expect(items.filter(({ kind }) => kind === 'failure')).toEqual([]);
  });

  it('are shown once however often they repeat, and surprise less than a new one', async () => {
    const surprise = ({ items }) =>
      items.filter(({ kind }) => kind === 'failure').map(({ signals }) => signals.surprise);
    const [standing, ...others] = surprise(
      await contextAfter([failedRun({ endedAt: minutesAgo(90) }), failedRun()]),
    );
    expect(others).toEqual([]);
    expect(standing).toBeLessThan(surprise(await contextAfter([failedRun()]))[0]);
  });

  it('are marked stale by a later edit, but not by an earlier one', async () => {
    const edited = async (at) =>
      (await contextAfter([failedRun()], { edits: [{ path: 'src/cart.js', lines: [162, 162], at }] })).text;
    expect(await edited(minutesAgo(0.2))).toContain('stale: src/cart.js changed since');
    expect(await edited(minutesAgo(5))).not.toContain('stale');
  });

  it.each(['.vscode/settings.json', '../User/settings.json'])(
    'are not marked stale by a change to %s',
    async (path) => {
      const { text } = await contextAfter([failedRun()], { edits: [{ path, at: minutesAgo(0.2) }] });
      expect(text).toContain(ERROR);
      expect(text).not.toContain('stale');
    },
  );

  it('are marked stale when a file that they name changes on disk', async () => {
    const { triad, root } = shop();
    utimesSync(join(root, 'test/cart.test.js'), new Date(), new Date(minutesAgo(0.1)));
    expect((await triad.assemble()).text).toContain('stale: test/cart.test.js changed since');
  });

  it('say when their output was lost', async () => {
    const { text } = await contextAfter([{ command: 'ls /nope', exitCode: 2, outputLost: true }]);
    expect(text).toContain('`ls /nope` failed (exit 2); the terminal did not pass on its output');
  });

  it('lose a secret on the command line, and the Receipt says so', async () => {
    const { text, items } = await contextAfter([
      failedRun({ command: `export TOKEN=${SECRET} && npm test` }),
    ]);
    expect(text).toMatch(/export TOKEN=\[REDACTED:[\w-]+\] && npm test/);
    expect(items.find(({ kind }) => kind === 'failure').redactions).toHaveLength(1);
  });

  it('never pull in a file outside the workspace', async () => {
    const { triad, editor, write } = shop();
    const outside = write('../private.js', 'const diary = "not for agents";\n');
    editor.commands = [failedRun({ output: `Error: boom\n    at read (${outside}:1:1)\n` })];
    expect((await triad.assemble()).text).not.toContain('not for agents');
  });
});

describe('other output', () => {
  it('goes in only when the question asks about it', async () => {
    const { triad, editor } = shop();
    editor.commands = [
      {
        command: 'curl localhost:3000/cart',
        exitCode: 0,
        output: '{"total":-1800}\n',
        endedAt: minutesAgo(1),
      },
    ];
    expect((await triad.assemble()).text).not.toContain('-1800');
    expect((await triad.assemble({ query: 'is that output right?' })).text).toContain('{"total":-1800}');
  });
});
