import { readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ShardBuilder } from '../../src/cold/catalog/shard-builder';
import { searchTerms } from '../../src/text/terms';
import { archiveBox, draft, filesHolding } from './support';

describe('a shard', () => {
  const WORDS = ['walrus', 'wall', 'otter', 'ошибка', '登录', '𝒜𐌰𐌱'];
  const WEIGHTS = [0, 2, 1, 0, 0];
  const text = fc.array(fc.constantFrom(...WORDS), { maxLength: 8 }).map((words) => words.join(' '));
  const exchanges = fc.array(fc.record({ asked: text, answered: text, isKept: fc.boolean() }), {
    maxLength: 9,
  });
  const build = (sessions) => {
    const builder = new ShardBuilder();
    sessions.forEach(({ asked, answered }, id) =>
      builder.add({ ...draft('', [asked, answered]), id: `${id}` }, 'revision'),
    );
    return builder.build();
  };
  const occurrences = (text, phrase) =>
    searchTerms(text).filter((_, at, terms) => phrase.every((term, i) => terms[at + i] === term)).length;
  const expectCounts = (shard, sessions, phrase) => {
    const { rows, counts } = shard.matches(phrase, WEIGHTS);
    expect([...rows].map((row, i) => [row, counts[i]])).toEqual(
      sessions
        .map(({ asked, answered }, row) => [
          row,
          2 * occurrences(asked, phrase) + occurrences(answered, phrase),
        ])
        .filter(([, count]) => count > 0),
    );
  };
  const phrases = fc
    .array(fc.constantFrom(...WORDS, 'absent', 'zzz'), { minLength: 1, maxLength: 3 })
    .map((words) => searchTerms(words.join(' ')));

  test('counts a phrase as a scan of each field does', () => {
    fc.assert(
      fc.property(exchanges, phrases, (sessions, phrase) => expectCounts(build(sessions), sessions, phrase)),
    );
  });

  test('copied in part, has the terms of that part and no others', () => {
    fc.assert(
      fc.property(exchanges, phrases, (sessions, phrase) => {
        const whole = build(sessions);
        const builder = new ShardBuilder();
        builder.copy(whole, new Set(whole.entries.filter((_, i) => sessions[i].isKept)));
        const [copy, kept] = [builder.build(), sessions.filter(({ isKept }) => isKept)];
        expectCounts(copy, kept, phrase);
        expect(copy.sections.text('terms')).toBe(build(kept).sections.text('terms'));
      }),
    );
  });

  test('finds each of many terms, and all that share a start', () => {
    const terms = Array.from({ length: 700 }, (_, i) => `${i % 2 ? 'w' : 'ж'}${i}`);
    const shard = build([{ asked: terms.join(' '), answered: '' }]);
    expect(terms.filter((term) => shard.matches([term], WEIGHTS).rows.length !== 1)).toEqual([]);
    for (const start of ['a', 'w', 'w1', 'w699', 'x', 'ж', 'ж6', 'я'])
      expect(shard.index.termsStartingWith(start)).toEqual(
        terms
          .filter((term) => term.startsWith(start))
          .sort()
          .map((term) => [term, 1]),
      );
  });
});

const shardsIn = (home) =>
  readdirSync(join(home, 'archive/catalog'))
    .filter((name) => name.endsWith('.shard'))
    .map((name) => join(home, 'archive/catalog', name));

/** Its shard is too large to be read at once. */
async function largeArchive() {
  const box = archiveBox();
  const filler = Array.from({ length: 40_000 }, (_, i) => `m${i}`).join(' ');
  await box.archive.put(draft('Tusks', ['walrus', filler], { files: ['src/tusk.ts'] }));
  expect(await box.titles('walrus')).toEqual(['Tusks']);
  return box;
}

describe('a shard that is read as it is used', () => {
  const flipLastPages = (path) => {
    const bytes = readFileSync(path);
    writeFileSync(path, bytes.fill(0, bytes.length - 20_000, bytes.length - 1000));
  };

  test.each([
    ['damaged', flipLastPages],
    ['cut short', (path) => truncateSync(path, 100_000)],
    ['deleted', (path) => rmSync(path)],
  ])('is built again when it is %s', async (_, spoil) => {
    const { home, titles, open } = await largeArchive();
    const intact = readFileSync(shardsIn(home)[0]);
    spoil(shardsIn(home)[0]);
    expect(await titles('m9999')).toEqual(['Tusks']);
    expect(shardsIn(home).map((path) => readFileSync(path).equals(intact))).toEqual([true]);
    spoil(shardsIn(home)[0]);
    expect((await open().search({ query: 'walrus' })).hits).toHaveLength(1);
    expect(shardsIn(home).map((path) => readFileSync(path).equals(intact))).toEqual([true]);
  });

  test('may be lost before a filter by file, or before a session is stored', async () => {
    const { home, archive, titles } = await largeArchive();
    rmSync(shardsIn(home)[0]);
    expect((await archive.list({ file: 'tusk.ts' })).sessions).toHaveLength(1);
    rmSync(shardsIn(home)[0]);
    await archive.put(draft('Whiskers', ['otter']));
    expect([await titles('otter'), await titles('walrus')]).toEqual([['Whiskers'], ['Tusks']]);
  });

  test('may turn out damaged while a record is forgotten', async () => {
    const { home, archive, open, titles } = await largeArchive();
    const { id } = await archive.put(draft('Whiskers', ['otter']));
    await archive.list();
    rmSync(join(home, 'archive/catalog'), { recursive: true });
    const other = open();
    await other.list();
    flipLastPages(shardsIn(home)[0]);
    await other.forget({ id });
    expect(filesHolding(home, 'otter')).toEqual([]);
    expect(await titles('walrus')).toEqual(['Tusks']);
  });
});

test('records that come one by one, from two processes, end up in few shards and leave a large one alone', async () => {
  const { home, archive, open, titles } = await largeArchive();
  const [large] = shardsIn(home);
  const writers = [archive, open()];
  for (let i = 0; i < 15; i++) await writers[i % 2].put(draft(`Otter ${i}`, [`otter number${i}`]));
  expect(await titles('otter', { limit: 50 })).toHaveLength(15);
  expect(shardsIn(home)).toContain(large);
  expect(shardsIn(home).length).toBeLessThanOrEqual(3);
});
