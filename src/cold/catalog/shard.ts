import type { Database, SqlJsStatic, SqlValue } from 'sql.js';
import { searchTerms } from '../../text/terms';
import { anchorsOf, type StoredRecord } from '../store/record';
import { summarize, type Entry } from './entry';
import { FIELDS, runsOf } from './passages';

const SCHEMA = `
  CREATE TABLE records (id TEXT, entry TEXT);
  CREATE TABLE files (first_row INTEGER PRIMARY KEY, paths TEXT);
  CREATE TABLE anchors (anchor TEXT, id TEXT, PRIMARY KEY (anchor, id)) WITHOUT ROWID;
  CREATE VIRTUAL TABLE runs USING fts4(content="", matchinfo=fts3, ${FIELDS.join(', ')});
  CREATE VIRTUAL TABLE vocabulary USING fts4aux(runs);`;

/** Small enough to rebuild in a second or two when a record in it is forgotten. */
const FULL_AT_TERMS = 2_000_000;
const FULL_AT_RECORDS = 2000;

/** One sql.js database: the entries of some records, and a full-text table over their runs. */
export class Shard {
  readonly entries: Entry[];
  /** The entry that each row belongs to. */
  readonly owners: Entry[] = [];
  private readonly db: Database;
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
    const [entries] = this.column('SELECT group_concat(entry) FROM records');
    this.entries = JSON.parse(`[${String(entries ?? '')}]`) as Entry[];
    for (const entry of this.entries) this.own(entry);
  }

  get isFull(): boolean {
    return this.terms >= FULL_AT_TERMS || this.entries.length >= FULL_AT_RECORDS;
  }

  add(record: StoredRecord, revision: string): Entry {
    if (!this.writing) this.db.run('BEGIN');
    this.writing = true;
    const firstRow = this.owners.length;
    const insert = this.db.prepare(
      `INSERT INTO runs (docid, ${FIELDS.join()}) VALUES (?${',?'.repeat(FIELDS.length)})`,
    );
    const runLengths = runsOf(record).map((run, i) => {
      const columns = FIELDS.map((field) =>
        searchTerms(run.flatMap((passage) => (passage.field === field ? passage.text : [])).join('\n')),
      );
      insert.run([firstRow + i, ...columns.map((terms) => Buffer.from(terms.join(' ')))]);
      return columns.reduce((sum, terms) => sum + terms.length, 0);
    });
    insert.free();
    const { projects, startedAt, parent, derivedFrom, importance } = record;
    const commit = record.kind === 'commit' ? record.nativeId : undefined;
    const entry = {
      ...summarize(record),
      commit,
      revision,
      projects,
      startedAt,
      parent,
      derivedFrom,
      importance,
      firstRow,
      runLengths,
    };
    this.db.run('INSERT INTO records VALUES (?, ?)', [entry.id, JSON.stringify(entry)]);
    this.db.run('INSERT INTO files VALUES (?, ?)', [firstRow, pathList(record)]);
    this.db.run('INSERT OR IGNORE INTO anchors SELECT value, ? FROM json_each(?)', [
      entry.id,
      JSON.stringify(anchorsOf(record)),
    ]);
    this.entries.push(entry);
    this.own(entry);
    return entry;
  }

  /** For each run that has the terms side by side: its row, then the count in each field. */
  matches(terms: readonly string[]): Uint32Array {
    // Terms hold only letters and digits, so nothing in them is query syntax.
    const statement = this.db.prepare(
      `SELECT unhex(group_concat(printf('%08x', docid) || hex(counts), ''))
       FROM (SELECT docid, matchinfo(runs, 'y') AS counts FROM runs WHERE runs MATCH ? LIMIT -1)`,
    );
    const [packed] = statement.get([`"${terms.join(' ')}"`]);
    statement.free();
    if (!(packed instanceof Uint8Array)) return new Uint32Array();
    const numbers = new Uint32Array(packed.buffer);
    const view = new DataView(packed.buffer);
    for (let i = 0; i < numbers.length; i += 1 + FIELDS.length) numbers[i] = view.getUint32(i * 4);
    return numbers;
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
    if (this.writing) this.db.run('COMMIT');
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
