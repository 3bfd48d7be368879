import { closeSync, fstatSync, openSync, read, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { crc32 } from 'node:zlib';
import { TEMP_SUFFIX, writeAtomically } from '../../base/atomic-write';
import { loadSqlJs } from '../sql';
import { namesIn } from '../store/record-files';
import { Shard } from './shard';

/** Raised whenever terms, passages or tables change. Older shards are then rebuilt. */
const SHARD_VERSION = 1;
const SHARD_NAME = /^v(\d+)-\w+\.sqlite$/;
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
  async load(name: string): Promise<Shard | undefined> {
    // The disk is read on other threads while this one starts SQLite.
    const reading = readWhole(join(this.folder, name)).catch(() => undefined);
    const [bytes, sql] = await Promise.all([reading, loadSqlJs()]);
    if (bytes && nameOf(bytes) === name) return new Shard(sql, name, bytes);
    this.remove(name);
    return undefined;
  }

  /** Writes the shard under a new name, and removes its former file. */
  save(shard: Shard): void {
    const bytes = shard.serialize();
    const name = nameOf(bytes);
    writeAtomically(join(this.folder, name), bytes, { durable: false });
    if (shard.name && shard.name !== name) this.remove(shard.name);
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

/** In one request, where `readFile` would come back to this thread for every half megabyte. */
async function readWhole(path: string): Promise<Buffer> {
  const file = openSync(path, 'r');
  try {
    const bytes = Buffer.allocUnsafeSlow(fstatSync(file).size);
    const { bytesRead } = await promisify(read)(file, bytes, 0, bytes.length, 0);
    return bytes.subarray(0, bytesRead);
  } finally {
    closeSync(file);
  }
}

function nameOf(bytes: Uint8Array): string {
  return `v${SHARD_VERSION}-${crc32(bytes).toString(16)}${bytes.length.toString(16)}.sqlite`;
}
