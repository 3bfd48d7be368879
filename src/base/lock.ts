import { dirname } from 'node:path';
import { makePrivateFolder } from './atomic-write';

/** A killed holder's lock is taken over after this long. */
const STALE_MS = 10_000;

/** Runs `work` while no other process or thread holds the lock named by `path`. Waits up to a minute. */
export async function withLock<T>(path: string, work: () => T | Promise<T>): Promise<T> {
  const { lock } = await import('proper-lockfile');
  makePrivateFolder(dirname(path));
  const release = await lock(path, {
    realpath: false,
    stale: STALE_MS,
    retries: { retries: 1200, minTimeout: 3, maxTimeout: 50, randomize: true },
    // The default throws from a timer, which would end the process.
    onCompromised: () => {},
  });
  try {
    return await work();
  } finally {
    await release().catch(() => {});
  }
}
