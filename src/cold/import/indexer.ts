import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { distFolder } from '../../base/assets';
import type { Project } from '../../base/project';
import type { Settings } from '../../settings/schema';
import type { OutsideIndexer } from '../catalog/catalog';
import { noteHolder } from '../catalog/shard';
import { anchorsOf, type StoredRecord } from '../store/record';
import type { MinedFixes, Store } from '../store/store';

export interface IndexerJob {
  records: string;
  catalog: string;
  project: Project;
  settings: Settings;
  env: NodeJS.ProcessEnv;
}

/**
 * Builds shards and mines fixes on another thread while a large import reads on. If it fails, the next refresh of
 * the catalog finds its records unindexed and does the work, and so does the learning of fixes.
 */
export class Indexer implements OutsideIndexer {
  private readonly worker: Worker;
  private readonly ended: Promise<unknown>;
  private readonly holders = new Map<string, string[]>();

  constructor({ files, catalog, options, minedFixes }: Store) {
    const workerData: IndexerJob = {
      records: files.folder,
      catalog: catalog.folder,
      project: options.project,
      settings: options.settings(),
      env: { ...options.env },
    };
    const resourceLimits = { maxYoungGenerationSizeMb: 6 };
    this.worker = new Worker(join(distFolder, 'indexer-worker.js'), { workerData, resourceLimits });
    this.worker.on('error', () => {}).on('message', (mined: MinedFixes) => minedFixes.set(mined.id, mined));
    this.ended = new Promise((done) => this.worker.once('exit', done));
  }

  add(record: StoredRecord): void {
    noteHolder(this.holders, record.id, anchorsOf(record));
    this.worker.postMessage(record.id);
  }

  holdersOf(anchors: readonly string[]): string[] {
    return anchors.flatMap((anchor) => this.holders.get(anchor) ?? []);
  }

  async finish(): Promise<void> {
    this.worker.postMessage(null);
    await this.ended;
  }
}
