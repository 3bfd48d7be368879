import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { digest } from '../../src/base/hash';
import { archiveBox, draft, filesHolding, filesUnder, messages, transcript } from './support';

test('a forgotten session is gone from every byte, with its subagents and what quotes it', async () => {
  const { archive, open, home, forgotten, titles } = archiveBox();
  const { id } = await archive.put(draft('Doomed', ['The zqwalru password hint', 'A zqwalru xylograph']));
  await archive.put(draft('Child', ['zqwalru xylograph'], { parentNativeId: 'Doomed' }));
  await archive.put(draft('Pattern', ['zqwalru xylograph'], { kind: 'pattern', derivedFrom: [id] }));
  await archive.put(draft('Other', ['A zqwalru xylograph again'], { nativeId: 'second' }));
  await archive.put(draft('Kept', ['The narwhal stays']));
  await archive.learnAssociations();
  const elsewhere = open();
  const [other] = (await elsewhere.search({ query: 'zqwalru' })).hits.filter((hit) => hit.title === 'Other');
  for (const file of filesHolding(home, 'zqwalru')) copyFileSync(file, `${file}.0123abcd.tmp`);

  expect(await archive.forget({ id })).toEqual({ forgotten: 1 });
  await archive.forget({ id: other.id });
  expect(forgotten[0]).toHaveLength(3);
  expect((await elsewhere.search({ query: 'zqwalru' })).hits).toEqual([]);
  await elsewhere.put(draft('Later', ['The narwhal returns']));
  expect((await titles('narwhal')).sort()).toEqual(['Kept', 'Later']);
  for (const trace of ['zqwalru', 'xylograph', 'Doomed']) expect(filesHolding(home, trace)).toEqual([]);
});

test('neither its grown source nor a fork brings a forgotten session back', async () => {
  const { archive, write, root, home, titles } = archiveBox();
  const said = messages(['Tune the zqwalru', 'The zqwalru is tuned.']);
  const more = messages(['Try the narwhal'], '2026-05-02');
  write('../logs/a.jsonl', `${transcript('a', root, said)}{broken\n{}\n`);
  await archive.import({ paths: ['../logs'] });
  await archive.forget({ project: true });
  expect(filesHolding(home, 'a.jsonl')).toEqual([]);
  expect(await archive.import({ paths: ['../logs'] })).toMatchObject({ imported: 0, skipped: 1 });
  write('../logs/a.jsonl', transcript('a', root, [...said, ...more]));
  write('../logs/fork.jsonl', transcript('fork', root, [...said, ...more]));
  expect(await archive.import({ paths: ['../logs'] })).toMatchObject({ imported: 1, skipped: 1 });
  expect(await titles('narwhal')).toHaveLength(1);
  expect(filesHolding(home, 'zqwalru')).toEqual([]);
});

test('forgets by kind, by project or everything, and a note may be written again', async () => {
  const { archive, open, base, forgotten } = archiveBox();
  mkdirSync(join(base, 'other'));
  const note = draft('Note', ['Deploy on Fridays'], { kind: 'note' });
  await archive.put(note);
  await archive.put(draft('Mine', ['One']));
  await open(join(base, 'other')).put(draft('Theirs', ['Two']));
  const left = async () =>
    (await archive.list({ allProjects: true })).sessions.map(({ title }) => title).sort();
  await archive.forget({ project: true, kinds: ['note'] });
  expect(await left()).toEqual(['Mine', 'Theirs']);
  await archive.forget({ project: true });
  expect((await archive.put(draft('Mine', ['One']))).stored).toBe(false);
  await archive.put(note);
  expect(await left()).toEqual(['Note', 'Theirs']);
  expect(await archive.forget({ everything: true })).toEqual({ forgotten: 2 });
  expect([await left(), forgotten.at(-1)]).toEqual([[], 'all']);
  await expect(archive.forget({} as never)).rejects.toThrow(/Say what to forget/);
});

test('retention removes old sessions and keeps notes', async () => {
  const { archive, settings, home, titles } = archiveBox();
  const old = { endedAt: '2025-01-01T00:00:00Z' };
  await archive.put(draft('Old', ['zqwalru report'], old));
  await archive.put(draft('Note', ['A report'], { ...old, kind: 'note' }));
  await archive.put(draft('New', ['Another report']));
  expect(await titles('report')).toHaveLength(3);
  settings['archive.retentionDays'] = 90;
  expect((await titles('report')).sort()).toEqual(['New', 'Note']);
  expect(filesHolding(home, 'zqwalru')).toEqual([]);
});

test('an export restores after forgetting, and on another machine', async () => {
  const { archive, open, base, root, titles } = archiveBox();
  const { id } = await archive.put(draft('Walrus', ['Tune the walrus', 'Tuned.'], { metadata: { a: [1] } }));
  await archive.annotate(id, { searchKeys: ['Who has tusks?'] });
  const before = await archive.show(id);
  const { path } = await archive.export('../saved é.jsonl');
  await archive.forget({ everything: true });
  expect(await archive.restore(path)).toEqual({ restored: 1, unchanged: 0, problems: [] });
  expect(await archive.restore(path)).toMatchObject({ restored: 0, unchanged: 1 });
  expect([await archive.show(id), await titles('tusks')]).toEqual([before, ['Walrus']]);

  rmSync(root, { recursive: true });
  mkdirSync(join(base, 'moved/project'), { recursive: true });
  const moved = open(join(base, 'moved/project'), join(base, 'new-home'));
  await moved.restore(path);
  expect((await moved.list()).sessions).toMatchObject([{ id }]);
});

test('a bad export is refused or reported by line', async () => {
  const { archive, write } = archiveBox();
  for (const title of ['One', 'Two', 'Three']) await archive.put(draft(title, [title]));
  const [header, first, second] = readFileSync((await archive.export('saved')).path, 'utf8').split('\n');
  const restore = (...lines: string[]) => archive.restore(write('bad', lines.join('\r\n')));
  expect(
    (await restore(`\ufeff${header}`, first, second.replace(/"id":"\w+"/, '"id":"../x"'))).problems,
  ).toMatchObject([
    { message: expect.stringMatching(/line 3.*id/) },
    { message: expect.stringContaining('1 of 3 records are missing') },
  ]);
  await expect(restore(header.replace('"version":1', '"version":2'), first)).rejects.toThrow(/version 2/);
  await expect(restore('# Notes')).rejects.toThrow(/not an export/);
  await expect(archive.restore('absent')).rejects.toThrow(/no such file/);
  await expect(archive.export('absent/saved')).rejects.toThrow(/no such file/);
});

test.each(['archive.json', 'records'])('a newer format in %s is refused untouched', async (part) => {
  const { archive, open, home, write, root } = archiveBox();
  const paths = [write('a.jsonl', transcript('a', root, messages(['Tune the walrus'])))];
  await archive.import({ paths });
  for (const file of filesUnder(home).filter((path) => path.includes(part)))
    writeFileSync(file, readFileSync(file, 'utf8').replace('"version":1', '"version":22'));
  const bytes = () => filesUnder(home).map((path) => [path, digest(readFileSync(path, 'hex'))]);
  const before = bytes();
  for (const attempt of [
    () => open().search({ query: 'walrus' }),
    () => open().import({ paths }),
    () => open().forget({ everything: true }),
  ])
    await expect(attempt()).rejects.toThrow(/format version 22/);
  expect(bytes()).toEqual(before);
});

test('a corrupt or lost catalog costs nothing, and a damaged record is reported and imported again', async () => {
  const { archive, open, home, write, root } = archiveBox();
  const paths = ['a', 'b'].map((id) =>
    write(`${id}.jsonl`, transcript(id, root, messages([`Walrus ${id}`]))),
  );
  await archive.import({ paths });
  const hits = async () => (await open().search({ query: 'walrus' })).hits.length;
  const catalog = join(home, 'archive/catalog');
  for (const file of filesUnder(catalog)) writeFileSync(file, readFileSync(file).fill(7, 5000));
  expect(await hits()).toBe(2);
  rmSync(catalog, { recursive: true });
  expect(await hits()).toBe(2);

  const [record] = filesUnder(join(home, 'archive/records'));
  writeFileSync(record, '{"version":1,"tur');
  writeFileSync(join(home, 'archive/archive.json'), '');
  expect([await hits(), (await open().doctor()).problems]).toMatchObject([1, [{ path: record }]]);
  expect(await open().import({ paths })).toMatchObject({ imported: 1, unchanged: 1 });
  expect(await hits()).toBe(2);
});
