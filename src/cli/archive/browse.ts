import { text as readAll } from 'node:stream/consumers';
import type { Command } from 'commander';
import { InputError } from '../../base/errors';
import type { Archive, ArchiveFilter, Hit } from '../../cold/archive';
import type { RecordKind } from '../../cold/session';
import { print, remark, wholeNumber } from '../options';
import { counted, openTriad, printable, summaryLine, type JsonOption } from './shared';

type FilterOptions = JsonOption & Omit<ArchiveFilter, 'kinds'> & { kind?: RecordKind[] };

export function registerBrowseCommands(program: Command): void {
  withFilters(program.command('search'))
    .description('Find passages in past sessions, one hit for each session')
    .argument('<text...>', 'words, an error message, or a "quoted phrase"; - reads standard input')
    .action(async (words: string[], options: FilterOptions) => {
      const query = words.join(' ') === '-' ? await readAll(process.stdin) : words.join(' ');
      if (!query.trim()) throw new InputError('Give some text to search for.');
      const { archive } = await openTriad();
      const result = await archive.search({ ...options, kinds: options.kind, query });
      print(options, result, result.hits.map((hit) => describeHit(hit, options.allProjects)).join('\n\n'));
      if (options.json) return;
      for (const { typed, used } of result.corrections)
        remark(`searched for "${used}" in place of "${typed}"`);
      if (result.widenedWith.length > 0)
        remark(`few hits, so also searched for: ${result.widenedWith.join(', ')}`);
      if (result.hits.length === 0) print(options, result, await explainNothing(archive, options));
    });

  withFilters(program.command('list'))
    .description('List archived sessions, newest first')
    .action(async (options: FilterOptions) => {
      const { archive } = await openTriad();
      const result = await archive.list({ ...options, kinds: options.kind });
      const lines = result.sessions.map((session) => summaryLine(session, options.allProjects));
      print(options, result, lines.join('\n') || (await explainNothing(archive, options)));
    });

  program
    .command('show')
    .description('Print an archived session')
    .argument('<id>', 'its id, or the start of it')
    .option('--json', 'print its turns as JSON')
    .action(async (id: string, options: JsonOption) => {
      const { archive } = await openTriad();
      if (options.json) print(options, await archive.show(id), '');
      else print(options, undefined, printable(await archive.document(id)));
    });
}

function withFilters(command: Command): Command {
  return command
    .option('--limit <n>', 'at most this many', wholeNumber(1))
    .option('--all-projects', 'look beyond this project')
    .option('--agent <name>', 'only this agent, such as claude-code or codex')
    .option('--since <date>', 'from a date (2026-03-31) or an age (12h, 7d, 2w)')
    .option('--until <date>', 'up to a date or an age')
    .option('--file <path>', 'only sessions that read or edited this file or folder')
    .option('--kind <kinds>', 'any of session, document, commit, issue, note, work, fix, pattern', (text) =>
      text.split(','),
    )
    .option('--json', 'print the result as JSON');
}

function describeHit(hit: Hit, withProject?: boolean): string {
  const origin = hit.role === 'model' ? '(model-written) ' : '';
  const copies = hit.duplicates ? `  (and ${counted(hit.duplicates, 'near-duplicate')})` : '';
  return `${summaryLine(hit, withProject)}${copies}\n  ${origin}${hit.excerpt}`;
}

async function explainNothing(archive: Archive, { allProjects }: FilterOptions): Promise<string> {
  const { project, total } = await archive.status();
  if (total === 0) return 'No matches: the archive is empty. Fill it with `triad import`.';
  if (allProjects) return `No matches in ${counted(total, 'record')}.`;
  const elsewhere = total > project ? ` Other projects have ${total - project}: add --all-projects.` : '';
  return `No matches in this project's ${counted(project, 'record')}.${elsewhere}`;
}
