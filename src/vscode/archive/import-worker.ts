// Import has a thread of its own, so that neither typing nor Copy waits for it.
import { parentPort, workerData } from 'node:worker_threads';
import { toErrorData } from '../../base/errors';
import { ContextTriad } from '../../triad';
import type { ImportJob, ImportMessage } from './importer';

const PROGRESS_INTERVAL_MS = 200;

const { options, paths } = workerData as ImportJob;
const post = (message: ImportMessage): void => parentPort?.postMessage(message);
const cancellation = new AbortController();
parentPort?.once('message', () => cancellation.abort());

let reportedAt = 0;
new ContextTriad(options).archive
  .import({
    paths,
    signal: cancellation.signal,
    onProgress: (progress) => {
      if (Date.now() - reportedAt < PROGRESS_INTERVAL_MS) return;
      reportedAt = Date.now();
      post({ progress });
    },
  })
  .then(
    (result) => post({ result }),
    (error: unknown) => post({ error: toErrorData(error) }),
  )
  .finally(() => parentPort?.close());
