import type { RecordFiles } from '../store/record-files';
import type { Entry } from './entry';
import type { Shard } from './shard';
import { fullness } from './shard-builder';

/** A shard this small joins any new one. */
const TINY = 0.01;

/** How the shards compare with a listing of the record files. */
export interface Survey {
  /** The entry that matches each file, by id. */
  current: Map<string, Entry>;
  /** Entries that are out of date or held twice, or whose record is gone. */
  dead: Set<Entry>;
  /** Shards with rows of a record that is gone, or with more dead rows than live ones. */
  worn: Shard[];
}

export function survey(
  shards: readonly Shard[],
  revisions: ReadonlyMap<string, string>,
  files: RecordFiles,
): Survey {
  const found: Survey = { current: new Map(), dead: new Set(), worn: [] };
  // Of two copies of an entry, every process keeps the same.
  for (const shard of shards.toSorted(largestFirst)) {
    let [deadRows, holdsForgotten] = [0, false];
    for (const entry of shard.entries) {
      const isListed = revisions.get(entry.id) === entry.revision;
      if (isListed && !found.current.has(entry.id)) {
        found.current.set(entry.id, entry);
        continue;
      }
      // The listing may be older than a shard that another process has just written.
      const onDisk = files.revision(entry.id);
      if (!isListed && onDisk === entry.revision) continue;
      found.dead.add(entry);
      deadRows += entry.rowCount;
      holdsForgotten ||= onDisk === undefined;
    }
    if (holdsForgotten || deadRows * 2 > shard.rowCount) found.worn.push(shard);
  }
  return found;
}

/**
 * The shards to write anew: the worn ones, and the unsaved ones with any that are not much larger. Sizes so grow
 * by doubling, which keeps the shards few and the cost of one more record small.
 */
export function shardsToRewrite(shards: readonly Shard[], worn: readonly Shard[]): Shard[] {
  const sizeOf = (shard: Shard): number => fullness(shard.startOf(shard.rowCount), shard.entries.length);
  const open = shards.filter((shard) => sizeOf(shard) < 1).sort((a, b) => sizeOf(a) - sizeOf(b));
  const merged = open.filter(({ name }) => !name);
  let size = merged.reduce((sum, shard) => sum + sizeOf(shard), 0);
  for (const shard of merged.length > 0 ? open.filter(({ name }) => name) : []) {
    if (sizeOf(shard) > Math.max(TINY, 2 * size) || size >= 1) break;
    merged.push(shard);
    size += sizeOf(shard);
  }
  return [...new Set([...worn, ...(merged.length > 1 ? merged : [])])];
}

function largestFirst(a: Shard, b: Shard): number {
  return b.rowCount - a.rowCount || (a.sections.pages.checksum < b.sections.pages.checksum ? -1 : 1);
}
