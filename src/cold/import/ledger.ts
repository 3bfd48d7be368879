import { existsSync, statSync } from 'node:fs';
import { digest } from '../../base/hash';
import { sourceStamp } from '../importers';
import type { SourceState, Store } from '../store/store';
import type { Reading, Scope } from './intake';

const SAVE_EVERY_MS = 5000;

/** Which sources have been read, so that an import reads only what has changed. */
export class Ledger {
  private readonly notes = new Map<string, SourceState>();
  private readonly circumstances: string;
  private vanished: string[] = [];
  private savedAt = performance.now();

  constructor(
    private readonly store: Store,
    scope: Scope,
  ) {
    const settings = store.options.settings();
    const rules = [settings['archive.excludeFolders'], settings['archive.retentionDays'], settings.exclude];
    this.circumstances = digest(JSON.stringify([scope, store.options.project.key, rules]), 8);
  }

  /** Oldest first, so that a fork comes after the session whose history it repeats. */
  changed(
    paths: string[],
    named: ReadonlySet<string>,
    onUnchanged: (source: SourceState) => void,
  ): { path: string; stamp: string }[] {
    const { read } = this.store.sources.read();
    this.vanished = Object.keys(read).filter((key) =>
      read[key]?.problems?.some(({ path }) => !existsSync(path)),
    );
    const stored = this.store.files.revisions();
    const damaged = new Set(this.store.catalog.damaged());
    const changed = paths.flatMap((path) => {
      const stamp = sourceStamp(path);
      const source = read[digest(path)];
      const isDone =
        source?.stamp === stamp &&
        (source.readFor?.includes(this.circumstances) ?? true) &&
        source.ids.every((id) => stored.has(id) && !damaged.has(id)) &&
        // What gave nothing may have been locked, and a file that is named deserves to be told why.
        (source.ids.length > 0 || !(source.problems || named.has(path)));
      if (isDone) onUnchanged(source);
      return isDone ? [] : { path, stamp, time: modifiedAt(path) };
    });
    return changed.sort((a, b) => a.time - b.time);
  }

  async note(path: string, stamp: string, { ids, problems, isForAnyone }: Reading): Promise<void> {
    const before = this.store.sources.read().read[digest(path)];
    const readFor = new Set([...((before?.stamp === stamp && before.readFor) || []), this.circumstances]);
    this.notes.set(digest(path), {
      stamp,
      ids,
      ...(!isForAnyone && { readFor: [...readFor] }),
      ...(problems.length > 0 && { problems }),
    });
    if (performance.now() - this.savedAt > SAVE_EVERY_MS) await this.save();
  }

  async save(): Promise<void> {
    if (this.notes.size === 0 && this.vanished.length === 0) return;
    await this.store.sources.update(({ read }) => {
      for (const key of this.vanished) delete read[key];
      Object.assign(read, Object.fromEntries(this.notes));
    });
    this.notes.clear();
    this.vanished = [];
    this.savedAt = performance.now();
  }
}

function modifiedAt(path: string): number {
  try {
    return statSync(path).mtimeMs;
  } catch {
    // Reading it reports the cause.
    return 0;
  }
}
