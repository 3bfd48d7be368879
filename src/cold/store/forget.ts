import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { TEMP_SUFFIX } from '../../base/atomic-write';
import type { Entry } from '../catalog/entry';
import { DAY_MS } from '../requests';
import type { RecordKind } from '../session';
import { anchorsOf } from './record';
import { namesIn } from './record-files';
import type { Store } from './store';

/** Records erased `for good` are barred from coming back. `everything` also takes files too damaged to name. */
type Finality = 'for now' | 'for good' | 'everything';

/**
 * Removes records, with their subagents and what was derived from them, from every file under the archive's
 * folder. Returns how many of those named there were.
 */
export async function erase(store: Store, chosen: string[], finality: Finality): Promise<number> {
  const everything = finality === 'everything';
  store.checkVersion();
  await store.catalog.refresh();
  const { ids, count } = await store.exclusively(async () => {
    const { entries, sessions } = await store.catalog.refresh();
    const named = everything ? sessions.map(({ id }) => id) : chosen.filter((id) => entries.has(id));
    const ids = withDependants(entries, named, (entry) => [
      entry.parent,
      ...(entry.details.derivedFrom ?? []),
    ]);
    if (ids.size === 0 && !everything) return { ids, count: 0 };
    // What was merely derived from them may be derived again from what remains.
    const barred = withDependants(entries, named, (entry) => [entry.parent]);
    if (finality !== 'for now')
      await bury(store, everything ? [...barred, ...store.catalog.damaged()] : [...barred]);
    store.files.remove((id, name) => everything || ids.has(id) || name.endsWith(TEMP_SUFFIX));
    return { ids, count: named.length };
  });
  if (ids.size === 0 && !everything) return 0;
  await store.catalog.purge();
  await removeTraces(store, ids, everything);
  await store.options.onForget?.(everything ? 'all' : [...ids]);
  return count;
}

/** Whether retention has run out. What the user wrote or imported as a document has no such limit. */
export function expiryRule(store: Store): (kind: RecordKind, date: string | undefined) => boolean {
  const days = store.options.settings()['archive.retentionDays'];
  const oldest = store.options.now() - days * DAY_MS;
  return (kind, date) =>
    days > 0 && (kind === 'session' || kind === 'work') && Date.parse(date ?? '') < oldest;
}

function withDependants(
  entries: ReadonlyMap<string, Entry>,
  start: string[],
  dependsOn: (entry: Entry) => (string | undefined)[],
): Set<string> {
  const ids = new Set(start);
  for (let known = 0; known < ids.size;) {
    known = ids.size;
    for (const entry of entries.values())
      if (dependsOn(entry).some((id) => id && ids.has(id))) ids.add(entry.id);
  }
  return ids;
}

async function bury(store: Store, ids: string[]): Promise<void> {
  const anchors = ids.flatMap((id) => {
    const record = store.files.read(id);
    return record ? anchorsOf(record) : [];
  });
  await store.tombstones.update((tombstones) => {
    for (const id of ids) tombstones.ids[id] = 1;
    for (const anchor of anchors) tombstones.anchors[anchor] = 1;
  });
}

/** Problems name their sources, and associations hold terms. */
async function removeTraces(store: Store, ids: Set<string>, everything: boolean): Promise<void> {
  await store.sources.update(({ read }) => {
    for (const [path, source] of Object.entries(read))
      if (everything || source.ids.some((id) => ids.has(id))) delete read[path];
    removeLeftovers(store, 'sources.json');
  });
  await store.associations.update((associations) => {
    associations.projects = {};
    removeLeftovers(store, 'associations.json');
  });
}

function removeLeftovers(store: Store, file: string): void {
  for (const name of namesIn(store.folder))
    if (name.startsWith(`${file}.`) && !name.endsWith('.lock'))
      rmSync(join(store.folder, name), { force: true });
}
