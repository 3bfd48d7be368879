import type { Receipt } from '../../assembly/receipt';
import { callPath, pathProxy } from '../../base/path-proxy';
import type { ContextTriad } from '../../triad';
import { callWindow, WindowError } from './client';
import { findWindows } from './listing';
import type { ServedTriad } from './served';

/** A window that went silent may yet do these, so they are never tried again elsewhere. */
const NOT_REPEATABLE = new Set(['add', 'remove', 'clear']);

/** The engine for a working directory: its window, looked up on every call, else one in this process. */
export async function reachTriad(cwd: string, options: { timeoutMs?: number } = {}): Promise<ServedTriad> {
  let local: Promise<ContextTriad> | undefined;
  return pathProxy<ServedTriad>(async (method, args) => {
    let silence: string | undefined;
    for (const window of findWindows(cwd)) {
      try {
        return await callWindow(window, method, args, options);
      } catch (error) {
        if (!(error instanceof WindowError)) throw error;
        if (error.unreachable) continue;
        if (NOT_REPEATABLE.has(method)) throw error;
        silence = error.message;
        break;
      }
    }
    local ??= import('../../triad').then(({ ContextTriad }) => new ContextTriad({ root: cwd }));
    const result = await callPath(await local, method, args);
    if (silence) (result as Partial<Receipt> | undefined)?.notices?.unshift(silence);
    return result;
  });
}
