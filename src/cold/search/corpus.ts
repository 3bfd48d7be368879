import type { Entry } from '../catalog/entry';
import { FIELDS, type Field } from '../catalog/passages';
import type { Shard } from '../catalog/shard';
import type { CatalogView } from '../catalog/view';

/** What the user asked says most about a session, and a diff's lines least. */
const FIELD_WEIGHTS: Record<Field, number> = { about: 3, asked: 2, answered: 1, ran: 0.7, changed: 0.6 };
const WEIGHTS = FIELDS.map((field) => FIELD_WEIGHTS[field]);

/** Where a term or phrase occurs: run numbers, each with its weighted count. */
export interface Postings {
  runs: Int32Array;
  counts: Float32Array;
}

/**
 * The part of the catalog that one search may see. Its sessions are numbered from 0, and so are the runs of all
 * its shards, one shard after another. Typed arrays and plain loops keep a fresh process fast.
 */
export class Corpus {
  /** By run: its session, or -1 when it is out of sight. */
  readonly sessionOfRun: Int32Array;
  readonly runLengths: Int32Array;
  readonly sessionLengths: Float64Array;
  readonly runCount: number = 0;
  readonly termCount: number = 0;
  /** Lengths in terms. They are those of conversations, which thousands of one-line commits would otherwise dwarf. */
  readonly typical: { run: number; session: number };
  private readonly parts: { shard: Shard; firstRun: number }[] = [];
  private readonly cache = new Map<string, Postings>();

  constructor(
    view: CatalogView,
    readonly sessions: readonly Entry[],
  ) {
    const numbers = new Map(sessions.map((session, i) => [session, i]));
    const rows = view.shards.reduce((sum, shard) => sum + shard.rowCount, 0);
    this.sessionOfRun = new Int32Array(rows).fill(-1);
    this.runLengths = new Int32Array(rows);
    this.sessionLengths = new Float64Array(sessions.length);
    const talk = { terms: 0, runs: 0, sessions: sessions.filter(({ kind }) => kind === 'session').length };
    let firstRun = 0;
    for (const shard of view.shards) {
      const before = this.runCount;
      this.runLengths.set(shard.rowLengths, firstRun);
      for (const entry of shard.entries) {
        const session = view.entries.get(entry.id) === entry ? numbers.get(view.sessionOf(entry)) : undefined;
        if (session === undefined) continue;
        const { firstRow, rowCount } = entry;
        const terms = shard.startOf(firstRow + rowCount) - shard.startOf(firstRow);
        this.sessionOfRun.fill(session, firstRun + firstRow, firstRun + firstRow + rowCount);
        this.sessionLengths[session] = (this.sessionLengths[session] ?? 0) + terms;
        this.runCount += rowCount;
        this.termCount += terms;
        if (entry.kind !== 'session') continue;
        talk.terms += terms;
        talk.runs += rowCount;
      }
      if (this.runCount > before) this.parts.push({ shard, firstRun });
      firstRun += shard.rowCount;
    }
    const basis =
      talk.terms > 0 ? talk : { terms: this.termCount, runs: this.runCount, sessions: sessions.length };
    this.typical = { run: basis.terms / basis.runs, session: basis.terms / basis.sessions };
  }

  /** The record that a run is in, and which of that record's runs it is. */
  locate(run: number): { entry: Entry; index: number } | undefined {
    const part = this.parts.findLast(({ firstRun }) => firstRun <= run);
    const entry = part?.shard.ownerOf(run - part.firstRun);
    return part && entry && { entry, index: run - part.firstRun - entry.firstRow };
  }

  /** Of one term, or of several side by side. */
  postings(...terms: string[]): Postings {
    const key = terms.join(' ');
    const postings = this.cache.get(key) ?? this.lookUp(terms);
    this.cache.set(key, postings);
    return postings;
  }

  /** The terms that start with `prefix`, with how many runs have each. Runs outside the corpus may count too. */
  vocabulary(prefix: string): Map<string, number> {
    const terms = new Map<string, number>();
    for (const { shard } of this.parts)
      for (const [term, runs] of shard.index.termsStartingWith(prefix))
        terms.set(term, (terms.get(term) ?? 0) + runs);
    return terms;
  }

  private lookUp(terms: string[]): Postings {
    const found = this.parts.map(({ shard, firstRun }) => ({ firstRun, ...shard.matches(terms, WEIGHTS) }));
    const most = found.reduce((sum, { rows }) => sum + rows.length, 0);
    const [runs, weighted] = [new Int32Array(most), new Float32Array(most)];
    let size = 0;
    for (const { firstRun, rows, counts } of found) {
      for (let i = 0; i < rows.length; i++) {
        const run = firstRun + (rows[i] ?? 0);
        if (this.sessionOfRun[run] === -1) continue;
        runs[size] = run;
        weighted[size++] = counts[i] ?? 0;
      }
    }
    return { runs: runs.subarray(0, size), counts: weighted.subarray(0, size) };
  }
}
