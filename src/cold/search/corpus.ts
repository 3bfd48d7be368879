import type { Entry } from '../catalog/entry';
import { FIELDS, type Field } from '../catalog/passages';
import type { Shard } from '../catalog/shard';
import type { CatalogView } from '../catalog/view';

/** What the user asked says most about a session, and a diff's lines least. */
const FIELD_WEIGHTS: Record<Field, number> = { about: 3, asked: 2, answered: 1, ran: 0.7, changed: 0.6 };
const WEIGHTS = FIELDS.map((field) => FIELD_WEIGHTS[field]);

/** Where a term or phrase occurs: run numbers, each with its weighted count. */
export interface Postings {
  runs: number[];
  counts: number[];
}

/** The part of the catalog that one search may see, with its sessions and runs numbered from 0. */
export class Corpus {
  /** By run: the record that it is in, its place there, its number of terms, and its session's number. */
  readonly runs: { entry: Entry; index: number; length: number; session: number }[] = [];
  readonly sessionLengths: Float64Array;
  private readonly parts: { shard: Shard; runOfRow: Int32Array }[] = [];
  private readonly cache = new Map<string, Postings>();

  constructor(
    view: CatalogView,
    readonly sessions: readonly Entry[],
  ) {
    const numbers = new Map(sessions.map((session, i) => [session, i]));
    this.sessionLengths = new Float64Array(sessions.length);
    for (const shard of view.shards) {
      const runOfRow = new Int32Array(shard.owners.length).fill(-1);
      const before = this.runs.length;
      for (const entry of shard.entries) {
        const session = view.entries.get(entry.id) === entry ? numbers.get(view.sessionOf(entry)) : undefined;
        if (session === undefined) continue;
        entry.runLengths.forEach((length, index) => {
          runOfRow[entry.firstRow + index] = this.runs.push({ entry, index, length, session }) - 1;
          this.sessionLengths[session] = (this.sessionLengths[session] ?? 0) + length;
        });
      }
      if (this.runs.length > before) this.parts.push({ shard, runOfRow });
    }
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
      for (const [term, runs] of shard.termsStartingWith(prefix))
        terms.set(term, (terms.get(term) ?? 0) + runs);
    return terms;
  }

  private lookUp(terms: string[]): Postings {
    const postings: Postings = { runs: [], counts: [] };
    for (const { shard, runOfRow } of this.parts) {
      const matches = shard.matches(terms);
      for (let i = 0; i < matches.length; i += 1 + WEIGHTS.length) {
        const run = runOfRow[matches[i] ?? -1] ?? -1;
        if (run < 0) continue;
        let count = 0;
        for (let field = 0; field < WEIGHTS.length; field++)
          count += (WEIGHTS[field] ?? 0) * (matches[i + 1 + field] ?? 0);
        postings.runs.push(run);
        postings.counts.push(count);
      }
    }
    return postings;
  }
}
