import { describe, expect, it } from 'vitest';
import { dropExcludedFiles, splitDiff } from '../../src/text/diff';
import { sandbox } from '../support/sandbox';

const numbered = (count: number) => Array.from({ length: count }, (_, i) => `line ${i + 1}\n`).join('');
const isEnv = (path: string) => path === '.env';

function changed(before: Record<string, string>, after: Record<string, string | Uint8Array>) {
  const box = sandbox(before);
  box.commitAll();
  box.git('rm', '-qr', '.');
  for (const [path, content] of Object.entries(after)) box.write(path, content);
  box.git('add', '-A');
  return (...options: string[]) => box.git('diff', '--cached', ...options);
}

describe('splitDiff', () => {
  it('gives each file its counts, hunks and exact text', () => {
    const diff = changed(
      { 'a.txt': numbered(30), 'gone.txt': 'bye\n' },
      {
        'a.txt': numbered(30).replace('line 2\n', 'two\nmore\n').replace('line 25\n', ''),
        'new.bin': new Uint8Array(9),
      },
    )();
    const files = splitDiff(diff);
    expect(files).toMatchObject([
      {
        path: 'a.txt',
        binary: false,
        added: 2,
        removed: 2,
        hunks: [{ newLines: [1, 6] }, { newLines: [23, 28] }],
      },
      { path: 'gone.txt', added: 0, removed: 1 },
      { path: 'new.bin', binary: true, hunks: [] },
    ]);
    expect(`${files.map(({ text }) => text).join('\n')}\n`).toBe(diff);
  });

  it.each([[[]], [['--no-prefix']], [['--color']], [['--src-prefix=i/', '--dst-prefix=w/']]])(
    'reads unusual names and renames with %j',
    (options) => {
      const names = ['a/x b/y.txt', 'café "1".txt', 'with space.txt'];
      const diff = changed(
        { 'old name.txt': numbered(9) },
        { 'zé.txt': numbered(9), ...Object.fromEntries(names.map((name) => [name, name])) },
      );
      expect(splitDiff(diff(...options)).map(({ path, oldPath }) => [path, oldPath])).toEqual([
        ...names.map((name) => [name, undefined]),
        ['zé.txt', 'old name.txt'],
      ]);
    },
  );

  it('takes no content for a header', () => {
    const diff = changed({ 'a.sql': '-- a/.env\n' }, { 'a.sql': '++ b/.env\n@@ -1 +1 @@\n' })();
    expect(splitDiff(diff)).toMatchObject([{ path: 'a.sql', added: 2, removed: 1 }]);
  });

  it('reads the combined diff of a conflict', () => {
    const { git, write, commitAll } = sandbox({ 'a.txt': 'base\n' });
    commitAll();
    git('checkout', '-qb', 'other');
    write('a.txt', 'theirs\n');
    git('commit', '-qam', 'Theirs');
    git('checkout', '-q', 'main');
    write('a.txt', 'ours\n');
    git('commit', '-qam', 'Ours');
    expect(() => git('merge', 'other')).toThrow();
    expect(splitDiff(git('diff'))).toMatchObject([
      { path: 'a.txt', added: 5, hunks: [{ newLines: [1, 5] }] },
    ]);
  });
});

describe('dropExcludedFiles', () => {
  const edit = () =>
    changed(
      { '.a': 'a\n', '.env': `${numbered(9)}HIDDEN=1\n`, 'z.ts': 'old\n' },
      { '.a': 'b\n', '.env': `HIDDEN=0\n${numbered(9)}HIDDEN=2`, 'z.ts': 'new\n' },
    );

  it.each([[[]], [['--color']], [['--word-diff']], [['--color-words']], [['-U0']]])(
    'keeps all else of output with %j',
    (options) => {
      const diff = edit();
      const around = (text: string) => `$ git diff\n${text}$ npm test\nFAIL\n`;
      expect(dropExcludedFiles(around(diff(...options)), isEnv)).toBe(around(diff(...options, '.a', 'z.ts')));
    },
  );

  it('keeps the output that follows an excluded file', () => {
    expect(dropExcludedFiles(`${edit()('.env')}- a list\nFAIL`, isEnv)).toBe('- a list\nFAIL');
  });

  it('leaks nothing wherever the diff is cut off, with either line ending', () => {
    const diff = edit()();
    for (const text of [diff, diff.replaceAll('\n', '\r\n')]) {
      for (let end = 0; end <= text.length; end++)
        expect(dropExcludedFiles(text.slice(0, end), isEnv)).not.toContain('HIDDEN');
    }
  });

  it('drops a renamed file by its old name, and reads diffs that git did not write', () => {
    expect(dropExcludedFiles(changed({ '.env': numbered(9) }, { 'a.txt': numbered(10) })(), isEnv)).toBe('');
    const plain = '--- .env\t2026-01-01\n+++ copy\t2026-01-02\n@@ -1 +1 @@\n-A=1\n+A=2\ndone';
    expect(dropExcludedFiles(plain, isEnv)).toBe('done');
  });
});
