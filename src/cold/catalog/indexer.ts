import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { distFolder } from '../../base/assets';
import { anchorsOf, type StoredRecord } from '../store/record';
import { noteHolder } from './shard';

export interface IndexerFolders {
  records: string;
  catalog: string;
}

/**
 * Builds shards on another thread while a large import reads on. If it fails, the next refresh of the catalog
 * finds its records unindexed and does the work.
 */
export class Indexer {
  private readonly worker: Worker;
  private readonly ended: Promise<unknown>;
  private readonly holders = new Map<string, string[]>();

  constructor(folders: IndexerFolders) {
    const resourceLimits = { maxYoungGenerationSizeMb: 6 };
    this.worker = new Worker(join(distFolder, 'indexer-worker.js'), { workerData: folders, resourceLimits });
    this.worker.on('error', () => {});
    this.ended = new Promise((done) => this.worker.once('exit', done));
  }

  /** The record's file must be written. */
  add(record: StoredRecord): void {
    noteHolder(this.holders, record.id, anchorsOf(record));
    this.worker.postMessage(record.id);
  }

  holdersOf(anchors: readonly string[]): string[] {
    return anchors.flatMap((anchor) => this.holders.get(anchor) ?? []);
  }

  /** Resolves when the last shard is saved. */
  async finish(): Promise<void> {
    this.worker.postMessage(null);
    await this.ended;
  }
}
