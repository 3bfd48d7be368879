import { statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { HANDLE_PATTERN, type HandleRecord } from '../assembly/handle';
import { InputError } from '../base/errors';
import { inlineCode } from '../text/markdown';
import { pruneFolder, RecordFolder } from './record-folder';

const LIFETIME_DAYS = 7;
const BOUNDS = { maxFiles: 3000, maxBytes: 200 * 2 ** 20, maxAgeMs: LIFETIME_DAYS * 24 * 3_600_000 };
/** Renewing a handle more often than this would only cost writes. */
const RENEWAL_MS = 3_600_000;

/** The records behind the handles that were issued. A file's time is when its handle was last issued. */
export class HandleStore {
  private readonly folder: RecordFolder<HandleRecord>;

  constructor(
    home: string,
    private readonly now: () => number,
  ) {
    this.folder = new RecordFolder(join(home, 'handles'));
  }

  save(records: Map<string, HandleRecord>): void {
    for (const [handle, record] of records) {
      const issuedAt = this.issuedAt(handle);
      if (issuedAt !== undefined && this.now() - issuedAt < RENEWAL_MS) continue;
      this.folder.write(handle, record);
      utimesSync(this.folder.fileOf(handle), new Date(this.now()), new Date(this.now()));
      // Handles are evenly spread digests, so this prunes on one write in a hundred, whichever process makes it.
      if (handle.endsWith('00')) pruneFolder(this.folder.path, BOUNDS, this.now());
    }
  }

  /** `given` may carry the punctuation that stood around the handle. */
  open(given: string): { handle: string; record: HandleRecord; expiresAt: number } {
    const handle = HANDLE_PATTERN.exec(given)?.[0];
    if (!handle)
      throw new InputError(
        `handle: ${inlineCode(given, 60)} is not a handle. Handles look like h012345678901.`,
      );
    const record = this.folder.read(handle);
    const expiresAt = (this.issuedAt(handle) ?? 0) + BOUNDS.maxAgeMs;
    if (!record || expiresAt < this.now()) {
      throw new InputError(
        `handle: ${handle} is unknown or has expired. Handles last ${LIFETIME_DAYS} days; assemble the context again.`,
      );
    }
    return { handle, record, expiresAt };
  }

  removeWhere(matches: (record: HandleRecord) => boolean): void {
    this.folder.removeWhere(matches);
  }

  private issuedAt(handle: string): number | undefined {
    return statSync(this.folder.fileOf(handle), { throwIfNoEntry: false })?.mtimeMs;
  }
}
