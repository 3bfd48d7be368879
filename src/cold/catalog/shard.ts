import { LRUCache } from 'lru-cache';
import type { Database, SqlJsStatic, SqlValue } from 'sql.js';
import { searchTerms } from '../../text/terms';
import { anchorsOf, type StoredRecord } from '../store/record';
import { toEntry, type Entry } from './entry';
import { FIELDS, indexedText, runsOf } from './passages';

const SCHEMA = `
  PRAGMA page_size = 16384;
  PRAGMA auto_vacuum = FULL;
  PRAGMA journal_mode = OFF;
  CREATE TABLE entries (list BLOB);
  CREATE TABLE files (first_row INTEGER PRIMARY KEY, paths TEXT);
  CREATE TABLE anchors (anchor TEXT, id TEXT, PRIMARY KEY (anchor, id)) WITHOUT ROWID;
  CREATE VIRTUAL TABLE runs USING fts4(content="", matchinfo=fts3, ${FIELDS.join(', ')});
  CREATE VIRTUAL TABLE vocabulary USING fts4aux(runs);`;

/** Small enough to rebuild in a second or two when a record in it is forgotten. */
const FULL_AT_TERMS = 2_000_000;
const FULL_AT_RECORDS = 2000;
const CACHED_ROWS = 100_000;

export interface Matches {
  rows: Uint32Array;
  /** For each row, the count in each field. */
  counts: Uint32Array;
}

/** One sql.js database: the entries of some records, and a full-text table over their runs. */
export class Shard {
  readonly entries: Entry[];
  /** The entry that each row belongs to. */
  readonly owners: Entry[] = [];
  private readonly db: Database;
  /** The terms that cost most to look up are also those that most queries have. */
  private readonly recent = new LRUCache<string, Matches>({
    maxSize: CACHED_ROWS,
    sizeCalculation: ({ rows }) => rows.length + 20,
  });
  private terms = 0;
  private writing = false;

  /** `name` is its file, if it has one. Rows that were added since are not in that file. */
  constructor(
    sql: SqlJsStatic,
    public name?: string,
    bytes?: Uint8Array,
  ) {
    this.db = new sql.Database(bytes);
    if (!bytes) this.db.run(SCHEMA);
    const [list] = this.column('SELECT list FROM entries');
    this.entries =
      list instanceof Uint8Array ? (JSON.parse(Buffer.from(list.buffer).toString()) as Entry[]) : [];
    for (const entry of this.entries) this.own(entry);
  }

  get isFull(): boolean {
    return this.terms >= FULL_AT_TERMS || this.entries.length >= FULL_AT_RECORDS;
  }

  add(record: StoredRecord, revision: string): Entry {
    if (!this.writing) this.db.run('BEGIN');
    this.writing = true;
    this.recent.clear();
    const firstRow = this.owners.length;
    const insert = this.db.prepare(
      `INSERT INTO runs (docid, ${FIELDS.join()}) VALUES (?${',?'.repeat(FIELDS.length)})`,
    );
    const runLengths = runsOf(record).map((run, i) => {
      const columns = FIELDS.map((field) => searchTerms(indexedText(run, field, record.cwd)));
      insert.run([firstRow + i, ...columns.map((terms) => Buffer.from(terms.join(' ')))]);
      return columns.reduce((sum, terms) => sum + terms.length, 0);
    });
    insert.free();
    const entry = toEntry(record, { revision, firstRow, runLengths });
    this.db.run('INSERT INTO files VALUES (?, ?)', [firstRow, pathList(record)]);
    this.db.run('INSERT OR IGNORE INTO anchors SELECT value, ? FROM json_each(?)', [
      entry.id,
      JSON.stringify(anchorsOf(record)),
    ]);
    this.entries.push(entry);
    this.own(entry);
    return entry;
  }

  /** The runs that have the terms side by side. */
  matches(terms: readonly string[]): Matches {
    // Terms hold only letters and digits, so nothing in them is query syntax.
    const phrase = `"${terms.join(' ')}"`;
    let matches = this.recent.get(phrase);
    if (!matches) {
      // One packed result costs a fraction of a call into WASM for each row.
      const [rows, counts] = this.row(
        `SELECT json_group_array(docid), CAST(group_concat(counts, '') AS BLOB)
         FROM (SELECT docid, matchinfo(runs, 'y') AS counts FROM runs WHERE runs MATCH ? LIMIT -1)`,
        [phrase],
      );
      matches = {
        rows: Uint32Array.from(JSON.parse(String(rows)) as number[]),
        counts: counts instanceof Uint8Array ? new Uint32Array(counts.buffer) : new Uint32Array(),
      };
      this.recent.set(phrase, matches);
    }
    return matches;
  }

  /** The indexed terms that start with `prefix`, each with the number of runs that have it. */
  termsStartingWith(prefix: string): [term: string, runs: number][] {
    const [found] = this.column(
      `SELECT json_group_array(json_array(term, documents)) FROM vocabulary WHERE term >= ? AND term < ? AND col = '*'`,
      [prefix, `${prefix}\u{10ffff}`],
    );
    return JSON.parse(String(found)) as [string, number][];
  }

  /** Entries with a file whose path ends in, or passes through, `path`. */
  entriesTouching(path: string): Entry[] {
    const part = `/${path
      .toLowerCase()
      .replace(/\\/g, '/')
      .replace(/^\.?\/|\/$/g, '')}/`;
    return this.column('SELECT first_row FROM files WHERE instr(paths, ?)', [part]).flatMap(
      (row) => this.owners[Number(row)] ?? [],
    );
  }

  holdersOf(anchors: readonly string[]): string[] {
    return this.column('SELECT id FROM anchors WHERE anchor IN (SELECT value FROM json_each(?))', [
      JSON.stringify(anchors),
    ]).map(String);
  }

  serialize(): Uint8Array {
    if (this.writing) {
      this.db.run('REPLACE INTO entries (rowid, list) VALUES (1, ?)', [
        Buffer.from(JSON.stringify(this.entries)),
      ]);
      // A full shard never changes again, and one segment is the quickest to search.
      if (this.isFull) this.db.run("INSERT INTO runs (runs) VALUES ('optimize')");
      this.db.run('COMMIT');
    }
    this.writing = false;
    return this.db.export();
  }

  close(): void {
    this.db.close();
  }

  private own(entry: Entry): void {
    for (const length of entry.runLengths) {
      this.owners.push(entry);
      this.terms += length;
    }
  }

  private row(query: string, values: SqlValue[]): SqlValue[] {
    return this.db.exec(query, values)[0]?.values[0] ?? [];
  }

  private column(query: string, values: SqlValue[] = []): (SqlValue | undefined)[] {
    return this.db.exec(query, values)[0]?.values.map((row) => row[0]) ?? [];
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
