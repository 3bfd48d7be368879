// The thread behind `Indexer`. Each message is a record's id, and null ends it.
import { parentPort, workerData } from 'node:worker_threads';
import { loadSqlJs } from '../sql';
import { RecordFiles } from '../store/record-files';
import type { IndexerFolders } from './indexer';
import { Shard } from './shard';
import { ShardFiles } from './shard-files';

const folders = workerData as IndexerFolders;
const files = new RecordFiles(folders.records);
const shardFiles = new ShardFiles(folders.catalog);

void loadSqlJs().then((sql) => {
  let shard: Shard | undefined;
  parentPort?.on('message', (id: string | null) => {
    // The revision is read first, so a record that changes meanwhile counts as out of date.
    const revision = id && files.revision(id);
    const record = id && files.read(id);
    if (revision && record) (shard ??= new Shard(sql)).add(record, revision);
    if (shard && (shard.isFull || id === null)) {
      shardFiles.save(shard);
      shard.close();
      shard = undefined;
    }
    if (id === null) parentPort?.close();
  });
});
