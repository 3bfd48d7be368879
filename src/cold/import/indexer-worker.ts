// The thread behind `Indexer`. Each message is a record's id, and null ends it.
import { parentPort, workerData } from 'node:worker_threads';
import { ShardBuilder } from '../catalog/shard-builder';
import { ShardFiles } from '../catalog/shard-files';
import { fixesInSession } from '../memory/fixes/session-fixes';
import { ExcludedFiles } from '../store/excluded-files';
import { RecordFiles } from '../store/record-files';
import type { MinedFixes } from '../store/store';
import type { IndexerJob } from './indexer';

const { records, catalog, project, settings, env } = workerData as IndexerJob;
const files = new RecordFiles(records);
const shardFiles = new ShardFiles(catalog);
const excluded = new ExcludedFiles({ project, settings: () => settings, env });
let builder: ShardBuilder | undefined;

function take(id: string): void {
  // The revision is read first, so a record that changes meanwhile counts as out of date.
  const revision = files.revision(id);
  const record = files.read(id);
  if (!revision || !record) return;
  (builder ??= new ShardBuilder()).add(record, revision);
  if (record.kind !== 'session' || !settings['memory.rememberFixes']) return;
  const hasFailure = record.turns.some(({ command }) => command?.failed);
  const drafts = hasFailure ? fixesInSession(excluded.onTheWayOut(record)) : [];
  parentPort?.postMessage({ id, revision, drafts } satisfies MinedFixes);
}

parentPort?.on('message', (id: string | null) => {
  if (id !== null) take(id);
  if (builder && (builder.isFull || id === null)) {
    shardFiles.save(builder.build());
    builder = undefined;
  }
  if (id === null) parentPort?.close();
});
