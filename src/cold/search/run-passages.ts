import type { TermSieve } from '../../text/terms';
import { runsOf } from '../catalog/passages';
import type { ExcludedFiles } from '../store/excluded-files';
import type { StoredRecord } from '../store/record';
import type { RankedPassage } from './rank-passages';

/** One run of a record, less the files that were excluded after it was stored. Only what may be shown is checked. */
export class RunPassages {
  /** To be scored. */
  readonly all: RankedPassage[];

  constructor(
    private readonly record: StoredRecord,
    run: number,
    private readonly excluded: ExcludedFiles,
    sieve: TermSieve,
  ) {
    this.all = (runsOf(record)[run] ?? []).map((passage) => {
      const listsFiles = passage.field === 'ran' && passage.role === 'summary';
      const text = listsFiles && sieve.mayHold(passage.text) ? this.allowedFiles(passage.text) : passage.text;
      return { ...passage, text, recordId: record.id, score: 0 };
    });
  }

  /** Of those that scored, best first. */
  best(count: number): RankedPassage[] {
    const kept: RankedPassage[] = [];
    for (const passage of this.all.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score))
      if (kept.length < count && this.isAllowed(passage)) kept.push(passage);
    return kept;
  }

  private allowedFiles(list: string): string {
    return this.excluded
      .removeFrom({ cwd: this.record.cwd, turns: [], files: list.split('\n') })
      .files.join('\n');
  }

  private isAllowed(passage: RankedPassage): boolean {
    const { cwd, turns } = this.record;
    const turn = turns[passage.turn ?? -1];
    return !turn || this.excluded.removeFrom({ cwd, turns: [turn], files: [] }).turns[0] === turn;
  }
}
