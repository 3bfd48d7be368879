import { dirname, isAbsolute, resolve } from 'node:path';
import { findProject } from '../../base/project';
import { builtInExclusion, Exclusions, namesExcludedFile } from '../../text/exclusions';
import { redact, redactDeep } from '../../text/redaction';
import { extractGist } from '../gist';
import type { Turn } from '../session';
import type { RecordDraft } from '../types';
import type { StoredRecord } from './record';
import type { ArchiveOptions } from './store';

/** Commands whose line holds the content of the file that they write. */
const WRITES_TEXT = /\b(echo|printf|cat|tee)\b/;
const WRITE_TARGET = /(?:>|\btee (?:-a )?) ?["']?([^\s"'<>|;&]{1,300})/g;

/** Exclusions, then redaction. It sees the disk as it was when first asked, so make one for each job. */
export class Gate {
  private readonly byFolder = new Map<string, Exclusions>();

  constructor(private readonly options: ArchiveOptions) {}

  pass<Draft extends RecordDraft>(draft: Draft): Draft {
    const allowed = this.withoutExcludedFiles(draft);
    return {
      ...allowed,
      agent: clean(draft.agent),
      nativeId: clean(draft.nativeId),
      source: clean(draft.source),
      title: draft.title && clean(draft.title),
      branch: draft.branch && clean(draft.branch),
      metadata: draft.metadata && redactDeep(draft.metadata),
      files: allowed.files.map(clean),
      turns: allowed.turns.map(redactTurn),
    };
  }

  /** A file may have been excluded after the record was stored. */
  onTheWayOut(record: StoredRecord): StoredRecord {
    const allowed = this.withoutExcludedFiles(record);
    const isWhole =
      allowed.turns.length === record.turns.length && allowed.files.length === record.files.length;
    return isWhole ? allowed : { ...allowed, gist: extractGist(allowed) };
  }

  private withoutExcludedFiles<Draft extends RecordDraft>(draft: Draft): Draft {
    const cwd = draft.cwd && isAbsolute(draft.cwd) ? draft.cwd : this.options.project.root;
    const exclusions = this.exclusionsAt(cwd);
    const isExcluded = (path: string): boolean => {
      const portable = path.replaceAll('\\', '/');
      return Boolean(builtInExclusion(portable) ?? exclusions.reasonFor(resolve(cwd, portable)));
    };
    const turns = draft.turns.flatMap((turn) => {
      if (turn.edit && isExcluded(turn.edit.path)) return [];
      if (!turn.command) return turn;
      const { line } = turn.command;
      if (
        WRITES_TEXT.test(line) &&
        [...line.matchAll(WRITE_TARGET)].some(([, path = '']) => isExcluded(path))
      )
        return [];
      const hasOutput = turn.text.length > `$ ${line}`.length;
      return hasOutput && namesExcludedFile(line, cwd, exclusions) ? { ...turn, text: `$ ${line}` } : turn;
    });
    return { ...draft, turns, files: draft.files.filter((path) => !isExcluded(path)) };
  }

  /** Why a document may not be captured. */
  reasonAgainst(path: string): string | undefined {
    return this.exclusionsAt(dirname(path)).reasonFor(path);
  }

  private exclusionsAt(folder: string): Exclusions {
    let exclusions = this.byFolder.get(folder);
    if (!exclusions) {
      const { settings, env } = this.options;
      const { root } = findProject(folder);
      exclusions =
        this.byFolder.get(root) ?? new Exclusions({ roots: [root], patterns: settings().exclude, env });
      this.byFolder.set(folder, exclusions).set(root, exclusions);
    }
    return exclusions;
  }
}

function redactTurn(turn: Turn): Turn {
  const { command, edit } = turn;
  const text = clean(turn.text);
  // A part of a text that held no secret holds none, and redaction is the larger part of an import's cost.
  const cleanPart = (part: string): string =>
    text === turn.text && text.includes(part) ? part : clean(part);
  return {
    ...turn,
    text,
    ...(command && { command: { ...command, line: cleanPart(command.line) } }),
    ...(edit && { edit: { path: cleanPart(edit.path), ...(edit.diff && { diff: clean(edit.diff) }) } }),
  };
}

function clean(text: string): string {
  return redact(text).text;
}
