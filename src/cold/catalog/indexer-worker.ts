// The thread behind `Indexer`. Each message is a record's id, and null ends it.
import { parentPort, workerData } from 'node:worker_threads';
import { RecordFiles } from '../store/record-files';
import type { IndexerFolders } from './indexer';
import { ShardBuilder } from './shard-builder';
import { ShardFiles } from './shard-files';

const folders = workerData as IndexerFolders;
const files = new RecordFiles(folders.records);
const shardFiles = new ShardFiles(folders.catalog);
let builder: ShardBuilder | undefined;

parentPort?.on('message', (id: string | null) => {
  // The revision is read first, so a record that changes meanwhile counts as out of date.
  const revision = id && files.revision(id);
  const record = id && files.read(id);
  if (revision && record) (builder ??= new ShardBuilder()).add(record, revision);
  if (builder && (builder.isFull || id === null)) {
    shardFiles.save(builder.build());
    builder = undefined;
  }
  if (id === null) parentPort?.close();
});
