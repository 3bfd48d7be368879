import { setImmediate as breathe } from 'node:timers/promises';
import { errorCode } from '../../base/errors';
import { loadSqlJs } from '../sql';
import type { StoredRecord } from '../store/record';
import type { RecordFiles } from '../store/record-files';
import type { Entry } from './entry';
import { Indexer } from './indexer';
import { Shard } from './shard';
import { ShardFiles } from './shard-files';
import { CatalogView } from './view';

/** Passes of a refresh. One that wrote a shard looks again, in case a record in it was forgotten meanwhile. */
const MAX_PASSES = 3;

/** The index over the record files. It is derived from them, so losing any part of it costs only time. */
export class Catalog {
  private readonly shardFiles: ShardFiles;
  private shards: Shard[] = [];
  private readonly unsaved = new Set<Shard>();
  /** The revision at which a record could not be read, by id. */
  private unreadable = new Map<string, string>();
  private fresh: { revisions: ReadonlyMap<string, string>; view: CatalogView } | undefined;
  private indexer: Indexer | undefined;
  private isInUse = false;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    folder: string,
    private readonly files: RecordFiles,
  ) {
    this.shardFiles = new ShardFiles(folder);
  }

  get folder(): string {
    return this.shardFiles.folder;
  }

  /** Brings the catalog in line with the files. It costs one `stat` when nothing has changed. */
  refresh(): Promise<CatalogView> {
    return this.inTurn(async () => {
      const revisions = this.files.revisions();
      if (this.fresh && isSameListing(this.fresh.revisions, revisions)) {
        this.fresh.revisions = revisions;
        return this.fresh.view;
      }
      return this.reconcile(revisions);
    });
  }

  /** Leaves no file in the catalog's folder that could hold terms of a record that is gone. */
  purge(): Promise<void> {
    return this.inTurn(async () => {
      await this.reconcile(this.files.revisions());
      this.shardFiles.removeAllBut(new Set(this.shards.map((shard) => shard.name)));
    });
  }

  /** Indexes a record that was just written, which saves reading it back. A catalog not yet in use waits. */
  add(record: StoredRecord, revision: string): Promise<void> {
    return this.inTurn(async () => {
      if (!this.isInUse) return;
      this.fresh = undefined;
      if (this.indexer) this.indexer.add(record);
      else await this.index(record, revision);
    });
  }

  /** What `work` adds is indexed on another thread, and is found after the next refresh. */
  async indexAside(work: () => Promise<void>): Promise<void> {
    const indexer = (this.indexer = new Indexer({ records: this.files.folder, catalog: this.folder }));
    try {
      await work();
    } finally {
      this.indexer = undefined;
      await indexer.finish();
    }
  }

  /** Ids of the sessions that have any of these anchors. */
  holdersOf(anchors: readonly string[]): string[] {
    if (anchors.length === 0) return [];
    const sources = [...this.shards, ...(this.indexer ? [this.indexer] : [])];
    return [...new Set(sources.flatMap((source) => source.holdersOf(anchors)))].sort();
  }

  /** Ids of the files that could not be read at the last refresh. */
  damaged(): string[] {
    return [...this.unreadable.keys()];
  }

  private async reconcile(listed: ReadonlyMap<string, string>): Promise<CatalogView> {
    this.isInUse = true;
    this.fresh = undefined;
    for (let pass = 1, revisions = listed; ; pass++, revisions = this.files.revisions()) {
      await this.loadShards();
      const loaded = this.shards.map((shard) => shard.name);
      const entries = this.currentEntries(revisions);
      this.unreadable = new Map(
        [...this.unreadable].filter(([id, revision]) => revisions.get(id) === revision),
      );
      for (const [id, revision] of revisions) {
        if (entries.has(id) || this.unreadable.has(id)) continue;
        const record = this.files.read(id);
        if (record) entries.set(id, await this.index(record, revision));
        else this.unreadable.set(id, revision);
        await breathe();
      }
      // Only now is it certain that no record is of a later format, whose archive must stay untouched.
      for (const name of loaded)
        if (name && !this.shards.some((shard) => shard.name === name)) this.shardFiles.remove(name);
      const wrote = [...this.unsaved].map((shard) => this.save(shard)).includes(true);
      if (wrote && pass < MAX_PASSES && !isSameListing(revisions, this.files.revisions())) continue;
      this.fresh = { revisions, view: new CatalogView(entries, [...this.shards]) };
      return this.fresh.view;
    }
  }

  private async loadShards(): Promise<void> {
    const names = this.shardFiles.list();
    for (const shard of this.shards)
      if (!this.unsaved.has(shard) && !names.includes(shard.name ?? '')) this.drop(shard);
    const unloaded = names.filter((name) => !this.shards.some((shard) => shard.name === name));
    for (const shard of await Promise.all(unloaded.map((name) => this.shardFiles.load(name))))
      if (shard) this.shards.push(shard);
  }

  /**
   * The entries that match their files. A contentless table cannot delete, so a shard is dropped, to be built
   * again, when it has rows of a record that is gone, or when most of its rows are out of date.
   */
  private currentEntries(revisions: ReadonlyMap<string, string>): Map<string, Entry> {
    const current = new Map<string, Entry>();
    for (const shard of this.shards.toSorted((a, b) => b.owners.length - a.owners.length)) {
      const live = shard.entries.filter(
        ({ id, revision }) => revisions.get(id) === revision && !current.has(id),
      );
      const liveRows = live.reduce((sum, entry) => sum + entry.runLengths.length, 0);
      // The listing may be older than a shard that another process has just written.
      const isGone = ({ id }: Entry): boolean => !revisions.has(id) && !this.files.revision(id);
      const isAhead = ({ id, revision }: Entry): boolean =>
        revisions.get(id) !== revision && this.files.revision(id) === revision;
      if (
        shard.entries.some(isGone) ||
        (liveRows * 2 < shard.owners.length && !shard.entries.some(isAhead))
      ) {
        this.drop(shard);
      } else {
        for (const entry of live) current.set(entry.id, entry);
      }
    }
    return current;
  }

  private async index(record: StoredRecord, revision: string): Promise<Entry> {
    let shard = this.shards.find(({ isFull }) => !isFull);
    if (!shard) this.shards.push((shard = new Shard(await loadSqlJs())));
    const entry = shard.add(record, revision);
    this.unsaved.add(shard);
    if (shard.isFull) this.save(shard);
    return entry;
  }

  /** On a full or read-only disk the shard stays in memory, and search still works. */
  private save(shard: Shard): boolean {
    try {
      this.shardFiles.save(shard);
      return this.unsaved.delete(shard);
    } catch (error) {
      if (!errorCode(error)) throw error;
      return false;
    }
  }

  private drop(shard: Shard): void {
    shard.close();
    this.unsaved.delete(shard);
    this.shards = this.shards.filter((other) => other !== shard);
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    // Waiting a turn of the event loop lets the previous caller finish with its view.
    const result = this.queue.then(() => breathe()).then(work);
    this.queue = result.catch(() => {});
    return result;
  }
}

function isSameListing(a: ReadonlyMap<string, string>, b: ReadonlyMap<string, string>): boolean {
  return a === b || (a.size === b.size && [...a].every(([id, revision]) => b.get(id) === revision));
}
