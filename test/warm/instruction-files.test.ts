import { join } from 'node:path';
import { expect, it } from 'vitest';
import { readInstructionFiles } from '../../src/warm/instruction-files';
import { sandbox } from '../support/sandbox';

const FILES = {
  '../home/.claude/CLAUDE.md': '<claude home>',
  '../home/.codex/AGENTS.md': '<codex home>',
  '../home/.gemini/GEMINI.md': '<gemini home>',
  '../home/mine.md': '<mine>',
  'CLAUDE.md': '<claude> See @docs/a.md, @~/mine.md and @.env but not `@GEMINI.md`.',
  'docs/a.md': '<imported> @../CLAUDE.md',
  '.env': '<secret>',
  '.claude/rules/all.md': '<claude rule>',
  '.claude/rules/some.md': '---\npaths: src/**\n---\n<conditional>',
  'AGENTS.md': '<agents>',
  'api/AGENTS.md': '<overridden>',
  'api/AGENTS.override.md': '<override>',
  'GEMINI.md': '<gemini>',
  '.cursor/rules/all.mdc': '---\r\nalwaysApply: true\r\n---\r\n<cursor rule>',
  '.cursor/rules/some.mdc': '---\nalwaysApply: false\n---\n<conditional>',
  '.github/copilot-instructions.md': '<copilot>',
  '.github/instructions/all.instructions.md': '---\napplyTo: "**"\n---\n<copilot rule>',
  '.github/instructions/some.instructions.md': '---\napplyTo: "**/*.py"\n---\n<conditional>',
};

it.each([
  ['claude-code', '<claude home><claude><imported><mine><claude rule>'],
  ['codex', '<codex home><agents><override>'],
  ['gemini', '<gemini home><gemini>'],
  ['cursor', '<agents><cursor rule>'],
  ['copilot', '<copilot><agents><copilot rule>'],
])('reads what %s always loads', (agent, expected) => {
  const { root, env, git } = sandbox(FILES);
  git('init', '-q');
  expect(
    readInstructionFiles(agent, join(root, 'api'), env)
      .match(/<[^>]+>/g)
      .join(''),
  ).toBe(expected);
});

it("follows Gemini's setting for the file's name", () => {
  const { root, env } = sandbox({
    'AGENTS.md': 'Shared',
    '.gemini/settings.json': '{"context": {"fileName": ["AGENTS.md"]}} // ok',
  });
  expect(readInstructionFiles('gemini', root, env)).toBe('Shared');
});

it('stops where Codex stops', () => {
  const { root, env } = sandbox({ 'AGENTS.md': 'word '.repeat(20_000) });
  expect(readInstructionFiles('codex', root, env)).toHaveLength(32 * 1024);
});
