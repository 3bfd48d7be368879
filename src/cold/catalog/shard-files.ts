import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { TEMP_SUFFIX, writeAtomically } from '../../base/atomic-write';
import { namesIn } from '../store/record-files';
import { Pages } from './pages';
import { Sections } from './sections';
import { Shard } from './shard';

/** Raised whenever terms, passages or sections change. Older shards are then rebuilt. */
const SHARD_VERSION = 2;
const SHARD_NAME = /^v(\d+)-\w+\.\w+$/;
const ABANDONED_MS = 60_000;

/**
 * A shard's file never changes, and its name holds its checksum. So processes need no lock: at worst two of
 * them index the same record, and the spare copy is dropped later.
 */
export class ShardFiles {
  constructor(readonly folder: string) {}

  /** This release's shards. Those of a later release are left to it. */
  list(): string[] {
    const current: string[] = [];
    for (const name of namesIn(this.folder)) {
      const version = Number(SHARD_NAME.exec(name)?.[1]);
      if (version === SHARD_VERSION) current.push(name);
      else if (version < SHARD_VERSION || this.isAbandoned(name)) this.remove(name);
    }
    return current;
  }

  /** Undefined when the file is gone or corrupt. */
  load(name: string): Shard | undefined {
    try {
      const pages = Pages.open(join(this.folder, name));
      if (nameOf(pages) === name) return new Shard(new Sections(pages), name);
    } catch {
      // Whatever the cause, its records are indexed again.
    }
    this.remove(name);
    return undefined;
  }

  save(shard: Shard): void {
    const { pages } = shard.sections;
    const name = nameOf(pages);
    pages.moveTo(join(this.folder, name), (path, bytes) => writeAtomically(path, bytes, { durable: false }));
    shard.name = name;
  }

  /** A shard that stays behind, as on a read-only disk, does no harm until something must be forgotten. */
  remove(name: string): void {
    try {
      rmSync(join(this.folder, name), { force: true });
    } catch {
      // `removeAllBut` reports it then.
    }
  }

  removeAllBut(kept: ReadonlySet<string | undefined>): void {
    for (const name of namesIn(this.folder))
      if (!kept.has(name)) rmSync(join(this.folder, name), { force: true, recursive: true });
  }

  private isAbandoned(name: string): boolean {
    const stats = name.endsWith(TEMP_SUFFIX) && statSync(join(this.folder, name), { throwIfNoEntry: false });
    return Boolean(stats && Date.now() - stats.mtimeMs > ABANDONED_MS);
  }
}

function nameOf({ checksum }: Pages): string {
  return `v${SHARD_VERSION}-${checksum}.shard`;
}
