import { appendFileSync, mkdirSync, renameSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mergeTurns } from '../../src/cold/store/merge';
import { archiveBox, draft, filesHolding, messages, transcript } from './support';

const texts = async (archive, query: string) => {
  const { hits } = await archive.search({ query });
  expect(hits).toHaveLength(1);
  return (await archive.show(hits[0].id)).turns.map((turn) => turn.text);
};

function storeBox() {
  const box = archiveBox({ 'main.ts': '' });
  const inStore = (id: string, cwd: string, said: string[], extra = {}) =>
    box.write(
      join(box.userHome, '.claude/projects', cwd.replace(/[^a-z\d]/gi, '-'), `${id}.jsonl`),
      transcript(id, cwd, messages(said), extra),
    );
  return { ...box, inStore };
}

test('reads only what changed, and outlives the source', async () => {
  const { archive, write, root } = archiveBox();
  const path = write('logs/a.jsonl', transcript('a', root, messages(['Tune the walrus', 'Tuned.'])));
  const totals: number[] = [];
  const run = () => archive.import({ paths: ['logs'], onProgress: ({ total }) => totals.push(total) });
  expect(await run()).toMatchObject({ imported: 1, unchanged: 0, problems: [] });
  expect(await run()).toMatchObject({ imported: 0, unchanged: 1 });
  expect(totals.at(-1)).toBe(0);
  utimesSync(path, 1, 1);
  expect(await run()).toMatchObject({ imported: 0, unchanged: 1 });
  appendFileSync(path, transcript('a', root, messages(['Now the narwhal'], '2026-05-02')));
  expect(await run()).toMatchObject({ imported: 1, unchanged: 0 });
  rmSync(path);
  await run();
  expect(await texts(archive, 'narwhal')).toEqual(['Tune the walrus', 'Tuned.', 'Now the narwhal']);
});

test('a source that shrinks or is rewritten removes nothing', async () => {
  const { archive, write, root } = archiveBox();
  const said = messages(['Tune the walrus', 'Tuned.', 'Feed it', 'Fed.']);
  for (const version of [said, said.slice(0, 1), messages(['Start again'], '2026-05-02'), said])
    await archive.import({ paths: [write('a.jsonl', transcript('a', root, version))] });
  expect(await texts(archive, 'walrus')).toEqual([
    'Tune the walrus',
    'Tuned.',
    'Feed it',
    'Fed.',
    'Start again',
  ]);
});

test('merging keeps every turn of both sides, and doing it again adds none', () => {
  const turns = fc.array(
    fc.record({ role: fc.constantFrom('user', 'tool'), text: fc.constantFrom(...'abcde') }),
  );
  const count = (list, { role, text }) =>
    list.filter((turn) => turn.role === role && turn.text === text).length;
  fc.assert(
    fc.property(turns, turns, (stored, current) => {
      const merged = mergeTurns(stored, current);
      for (const turn of [...stored, ...current])
        expect(count(merged, turn)).toBe(Math.max(count(stored, turn), count(current, turn)));
      expect(mergeTurns(merged, current)).toHaveLength(merged.length);
    }),
  );
});

test('a fork, a resumed session and a second copy store shared history once', async () => {
  const { archive, write, root, home } = archiveBox();
  const shared = messages(['Tune the walrus', 'Its tusks are level.']);
  const origin = write('logs/z.jsonl', transcript('z', root, shared));
  utimesSync(origin, 1, 1);
  write('logs/copy/z.jsonl', transcript('z', root, shared));
  write('logs/resumed.jsonl', transcript('resumed', root, shared));
  write(
    'logs/fork.jsonl',
    transcript('fork', root, [...shared, ...messages(['Try the narwhal'], '2026-05-02')]),
  );
  await archive.import({ paths: ['logs'] });
  expect(filesHolding(join(home, 'archive/records'), 'tusks')).toHaveLength(1);
  const [fork, first, ...others] = (await archive.list()).sessions;
  expect([first.source, others]).toEqual([origin, []]);
  expect(await archive.show(fork.id)).toMatchObject({
    continues: first.id,
    turns: [{ text: 'Try the narwhal' }],
  });
});

test('a large import, which indexes on a second thread, finds every session and still knows a fork', async () => {
  const { archive, write, root, home, open } = archiveBox();
  const shared = messages(['Tune the walrus', 'Its tusks are level.']);
  utimesSync(write('logs/origin.jsonl', transcript('origin', root, shared)), 1, 1);
  write(
    'logs/fork.jsonl',
    transcript('fork', root, [...shared, ...messages(['Try the narwhal'], '2026-05-02')]),
  );
  for (let i = 0; i < 220; i++)
    write(`logs/${i}.jsonl`, transcript(`s${i}`, root, messages([`Feed seal${i}`])));
  expect(await archive.import({ paths: ['logs'] })).toMatchObject({ imported: 222, problems: [] });
  expect(filesHolding(join(home, 'archive/records'), 'tusks')).toHaveLength(1);
  expect(await texts(open(), 'narwhal')).toEqual(['Try the narwhal']);
  expect(await texts(open(), 'seal219')).toEqual(['Feed seal219']);
});

test('a session spread over two files is one, and a hit names the file of its passage', async () => {
  const { archive, write, root } = archiveBox();
  const later = write('later.jsonl', transcript('s', root, messages(['Try the narwhal'], '2026-05-02')));
  const earlier = write('earlier.jsonl', transcript('s', root, messages(['Tune the walrus'])));
  for (const path of [later, earlier]) await archive.import({ paths: [path] });
  expect(await texts(archive, 'walrus')).toEqual(['Tune the walrus', 'Try the narwhal']);
  expect((await archive.search({ query: 'walrus' })).hits[0].source).toBe(earlier);
  expect((await archive.search({ query: 'narwhal' })).hits[0].source).toBe(later);
});

test('a copy in a format without ids adds only the exchanges that are new', async () => {
  const { archive } = archiveBox();
  const retold = draft('S', ['Tune the walrus', '**Tuned.**', 'Feed it', 'Fed.']);
  await archive.put(draft('S', ['Tune the walrus', 'Tuned.']));
  await archive.put({ ...retold, turns: retold.turns.map(({ role, text }) => ({ role, text })) });
  expect(await texts(archive, 'walrus')).toEqual(['Tune the walrus', 'Tuned.', 'Feed it', 'Fed.']);
});

test('a subagent attaches to its parent, whichever comes first', async () => {
  const { archive, titles } = archiveBox();
  await archive.put(draft('Child', ['Look around', 'The axolotl is in lib.'], { parentNativeId: 'Parent' }));
  expect(await titles('axolotl')).toEqual(['Child']);
  await archive.put(draft('Parent', ['Find the animal']));
  expect(await titles('axolotl')).toEqual(['Parent']);
  expect(await texts(archive, 'axolotl')).toEqual([
    'Find the animal',
    'Look around',
    'The axolotl is in lib.',
  ]);
  expect((await archive.list()).sessions).toHaveLength(1);
});

test('stores are read only with consent, and only as far as it goes', async () => {
  const { archive, inStore, root, base } = storeBox();
  mkdirSync(join(base, 'other'));
  inStore('mine', root, ['Tune the walrus']);
  inStore('theirs', join(base, 'other'), ['Try the narwhal']);
  inStore('lost', join(base, 'gone'), ['Find the axolotl']);
  expect(await archive.consent()).toBe('unasked');
  const totals = [(await archive.import()).imported];
  for (const consent of ['none', 'project', 'all'] as const) {
    await archive.setConsent(consent);
    totals.push((await archive.import()).imported);
  }
  expect(totals).toEqual([0, 0, 1, 2]);
  expect(await archive.status()).toMatchObject({ project: 1, total: 3, consent: 'all' });
});

test('worktrees share a project, deleted ones too, and the git log is read once', async () => {
  const { open, inStore, base, git, commitAll } = storeBox();
  commitAll('Add the pangolin');
  const [kept, seen, unseen] = ['kept', 'seen', 'project-unseen'].map((name) => join(base, name));
  git('worktree', 'add', '-q', kept);
  git('worktree', 'add', '-q', seen);
  await open().import({ scope: 'project' });
  git('worktree', 'add', '-q', unseen);
  for (const folder of [seen, unseen]) git('worktree', 'remove', folder);
  inStore('a', kept, ['Walrus one']);
  inStore('b', seen, ['Walrus two']);
  inStore('c', unseen, ['Walrus three'], { gitBranch: 'project-unseen' });
  expect(await open().import({ scope: 'project' })).toMatchObject({ imported: 3 });
  expect((await open(kept).status()).kinds).toEqual({ session: 3, commit: 1 });
});

test('a named session whose folder is gone is found in each project that imports it', async () => {
  const { archive, open, write, base, titles } = archiveBox();
  const path = write('../a.jsonl', transcript('a', '/no/such/folder', messages(['Tune the walrus'])));
  await archive.import({ paths: [path] });
  mkdirSync(join(base, 'other'));
  const other = open(join(base, 'other'));
  expect((await other.list()).sessions).toEqual([]);
  await other.import({ paths: [path] });
  expect((await other.list()).sessions).toHaveLength(1);
  renameSync(path, `${path}.moved.jsonl`);
  expect(await archive.import({ paths: [`${path}.moved.jsonl`] })).toMatchObject({
    imported: 0,
    unchanged: 1,
  });
  expect(await titles('walrus')).toHaveLength(1);
});

test('an excluded folder is skipped until the exclusion is lifted', async () => {
  const { archive, write, root, settings } = archiveBox();
  const paths = [write('../a.jsonl', transcript('a', join(root, 'client'), messages(['Tune the walrus'])))];
  settings['archive.excludeFolders'] = [root];
  expect(await archive.import({ paths })).toMatchObject({ imported: 0, skipped: 1 });
  settings['archive.excludeFolders'] = [];
  expect(await archive.import({ paths })).toMatchObject({ imported: 1 });
});

test('secrets and excluded files never reach the disk', async () => {
  const { archive, home, settings } = archiveBox({ '.triadignore': 'private/\n' });
  const token = ['ghp', 'R4nd0mT0k3nR4nd0mT0k3nR4nd0mT0k3n9xQz'.slice(0, 36)].join('_');
  const edit = (path: string, diff: string) => ({
    role: 'tool' as const,
    text: `Edited ${path}`,
    edit: { path, diff },
  });
  const run = (line: string, output = '') => ({
    role: 'tool' as const,
    text: `$ ${line}\n${output}`,
    command: { line, failed: true },
  });
  const session = draft('Secrets', [`Use ${token}`], { title: token, metadata: { token } });
  session.turns.push(
    edit('.env', '+zq1'),
    edit('private/plan.md', '+zq2'),
    edit('app.ts', `+walrus ${token}`),
  );
  session.turns.push(run('cat .env', 'zq3'), run('echo zq4 >> .env'), run(`deploy ${token}`));
  const { id } = await archive.put(session);
  await archive.annotate(id, { gist: token });
  expect(await archive.document(id)).toContain('+walrus [REDACTED');
  for (const secret of [token.slice(4), token.slice(4).toLowerCase(), 'zq1', 'zq2', 'zq3', 'zq4'])
    expect(filesHolding(home, secret)).toEqual([]);
  settings.exclude = ['app.ts'];
  expect(await archive.document(id)).not.toMatch(/walrus|app\.ts/);
  expect((await archive.search({ query: 'walrus' })).hits).toEqual([]);
});

test('reports by file and cause what it cannot read, and imports the rest', async () => {
  const { archive, write, root } = archiveBox();
  const [first, second] = messages(['Tune the walrus', 'Tuned.']).map((one) => transcript('a', root, [one]));
  const path = write('logs/a.jsonl', `\ufeff${first}{"type": broken\n${second}`);
  const other = write('logs/settings.json', '{"theme": "dark"}');
  const problems = [{ path, message: expect.stringContaining('line 2') }];
  expect(await archive.import({ paths: ['logs'] })).toMatchObject({ imported: 1, problems });
  expect((await archive.doctor()).problems).toEqual(problems);
  expect((await archive.import({ paths: [other] })).problems).toMatchObject([{ path: other }]);
  await expect(archive.import({ paths: ['absent'] })).rejects.toThrow(/absent: no such file/);
});

test('a cancelled import keeps what it has, and the next carries on', async () => {
  const { archive, write, root } = archiveBox();
  for (const id of 'abcd') write(`logs/${id}.jsonl`, transcript(id, root, messages([`Task ${id}`])));
  const cancel = new AbortController();
  const onProgress = ({ done }) => done === 2 && cancel.abort();
  expect(await archive.import({ paths: ['logs'], signal: cancel.signal, onProgress })).toMatchObject({
    imported: 2,
    cancelled: true,
  });
  expect(await archive.import({ paths: ['logs'] })).toMatchObject({ imported: 2, unchanged: 2 });
});
