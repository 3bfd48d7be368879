import { dirname } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { makePrivateFolder } from './atomic-write';
import { errorCode } from './errors';

/** A killed holder's lock is taken over after this long. */
const STALE_MS = 10_000;
const MAX_ATTEMPTS = 1200;
const LONGEST_PAUSE_MS = 50;

/** Runs `work` while no other process or thread holds the lock named by `path`. Waits up to a minute. */
export async function withLock<T>(path: string, work: () => T | Promise<T>): Promise<T> {
  const release = await acquire(path);
  try {
    return await work();
  } finally {
    try {
      release();
    } catch {
      // Another process has taken the lock over.
    }
  }
}

/** The library's own retries plan every pause ahead, which costs more than a free lock does. */
async function acquire(path: string): Promise<() => void> {
  const { lockSync } = await import('proper-lockfile');
  makePrivateFolder(dirname(path));
  for (let attempt = 1; ; attempt++) {
    try {
      // The default for a lost lock throws from a timer, which would end the process.
      return lockSync(path, { realpath: false, stale: STALE_MS, onCompromised: () => {} });
    } catch (error) {
      if (errorCode(error) !== 'ELOCKED' || attempt === MAX_ATTEMPTS) throw error;
    }
    await delay(Math.min(LONGEST_PAUSE_MS, 2 ** attempt * (1 + Math.random())));
  }
}
