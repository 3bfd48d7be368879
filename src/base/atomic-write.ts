import { randomBytes } from 'node:crypto';
import { closeSync, fsyncSync, mkdirSync, openSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';

export const TEMP_SUFFIX = '.tmp';

export interface WriteOptions {
  /** False skips fsync: the write survives a kill but not a power cut. For data that can be rebuilt. */
  durable?: boolean;
  mode?: number;
}

export function makePrivateFolder(path: string): void {
  mkdirSync(path, { recursive: true, mode: 0o700 });
}

/** Readers see the old content or the new, never a part. The file is owner-only by default. */
export function writeAtomically(path: string, data: string | Uint8Array, options: WriteOptions = {}): void {
  makePrivateFolder(dirname(path));
  const temp = `${path}.${randomBytes(6).toString('hex')}${TEMP_SUFFIX}`;
  try {
    const file = openSync(temp, 'wx', options.mode ?? 0o600);
    try {
      writeFileSync(file, data);
      if (options.durable ?? true) fsyncSync(file);
    } finally {
      closeSync(file);
    }
    renameSync(temp, path);
  } catch (error) {
    rmSync(temp, { force: true });
    throw error;
  }
}
