import { searchTerms, wordsOf } from '../../text/terms';
import { anchorsOf, type StoredRecord } from '../store/record';
import { toEntry, type Entry, type UnplacedEntry } from './entry';
import { writeEntries } from './entry-table';
import { FIELDS, indexedText, runsOf } from './passages';
import { asciiJson, Sections } from './sections';
import { Shard } from './shard';
import { invert } from './term-index';

/** Small enough to rewrite in a moment when a record in it is forgotten. */
const FULL_AT_TERMS = 2_000_000;
const FULL_AT_RECORDS = 2000;

/** A full shard has 1. */
export function fullness(terms: number, records: number): number {
  return Math.max(terms / FULL_AT_TERMS, records / FULL_AT_RECORDS);
}

/** Collects records, and entries of other shards, for one new shard. */
export class ShardBuilder {
  private readonly entries: UnplacedEntry[] = [];
  private readonly paths: string[] = [];
  private readonly anchors: string[][] = [];
  private readonly fieldEnds: number[] = [];
  private readonly termIds = new Map<string, number>();
  /** Most words give one term, and a bare number saves a visit to memory. */
  private readonly wordIds = new Map<string, number | number[]>();
  private stream = new Uint32Array(1024);
  private length = 0;

  get isFull(): boolean {
    return fullness(this.length, this.entries.length) >= 1;
  }

  add(record: StoredRecord, revision: string): void {
    const runs = runsOf(record);
    this.entries.push(toEntry(record, { revision, rowCount: runs.length }));
    this.paths.push(pathList(record));
    this.anchors.push(anchorsOf(record));
    for (const run of runs) {
      for (const field of FIELDS) {
        for (const word of wordsOf(indexedText(run, field, record.cwd))) {
          const ids = this.wordIds.get(word) ?? this.learn(word);
          if (typeof ids === 'number') this.append(ids);
          else for (const id of ids) this.append(id);
        }
        this.fieldEnds.push(this.length);
      }
    }
  }

  /** Takes over some of a shard's entries without reading their records. No term of the others comes along. */
  copy(shard: Shard, chosen: ReadonlySet<Entry>): void {
    const { terms, stream } = shard.index.toStream();
    const paths = shard.sections.json<string[]>('paths');
    const anchors = shard.sections.json<string[][]>('anchors');
    const ids = new Int32Array(terms.length).fill(-1);
    shard.entries.forEach((entry, i) => {
      if (!chosen.has(entry)) return;
      const { firstRow, rowCount } = entry;
      const [start, end] = [shard.startOf(firstRow), shard.startOf(firstRow + rowCount)];
      this.entries.push(entry);
      this.paths.push(paths[i] ?? '');
      this.anchors.push(anchors[i] ?? []);
      for (let field = firstRow * FIELDS.length; field < (firstRow + rowCount) * FIELDS.length; field++)
        this.fieldEnds.push((shard.fieldEnds[field] ?? 0) - start + this.length);
      for (let position = start; position < end; position++) {
        const term = stream[position] ?? 0;
        if (ids[term] === -1) ids[term] = this.idOf(terms[term] ?? '');
        this.append(ids[term] ?? 0);
      }
    });
  }

  holdersOf(anchors: readonly string[]): string[] {
    const wanted = new Set(anchors);
    return this.entries.flatMap(({ id }, i) => (this.anchors[i]?.some((one) => wanted.has(one)) ? id : []));
  }

  build(): Shard {
    const text = { terms: [...this.termIds.keys()], stream: this.stream.subarray(0, this.length) };
    const runEnds = this.fieldEnds.filter((_, i) => (i + 1) % FIELDS.length === 0);
    return new Shard(
      Sections.create({
        ...writeEntries(this.entries),
        paths: asciiJson(this.paths),
        anchors: asciiJson(this.anchors),
        fieldEnds: Uint32Array.from(this.fieldEnds),
        rowLengths: Uint32Array.from(runEnds, (end, row) => end - (runEnds[row - 1] ?? 0)),
        ...invert(text, runEnds),
      }),
    );
  }

  private idOf(term: string): number {
    let id = this.termIds.get(term);
    if (id === undefined) this.termIds.set(term, (id = this.termIds.size));
    return id;
  }

  private learn(word: string): number | number[] {
    const all = searchTerms(word).map((term) => this.idOf(term));
    const ids = all.length === 1 ? (all[0] ?? 0) : all;
    // A slice would keep its whole text alive.
    this.wordIds.set(` ${word}`.slice(1), ids);
    return ids;
  }

  private append(id: number): void {
    if (this.length === this.stream.length) {
      const larger = new Uint32Array(2 * this.length);
      larger.set(this.stream);
      this.stream = larger;
    }
    this.stream[this.length++] = id;
  }
}

/** Each path between slashes, so that a match is always of whole names. */
function pathList({ files, turns, cwd }: StoredRecord): string {
  const paths = new Set([...files, ...turns.flatMap((turn) => turn.edit?.path ?? [])]);
  return [...paths]
    .map((path) => (cwd && !/^([\\/]|\w:)/.test(path) ? `${cwd}/${path}` : path))
    .map((path) => `/${path.toLowerCase().replace(/\\/g, '/')}/`)
    .join('\n');
}
