import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { digest } from './hash';

export function triadHome(env: NodeJS.ProcessEnv = process.env): string {
  return env.TRIAD_HOME ? resolve(env.TRIAD_HOME) : join(homedir(), '.context-triad');
}

/** Where one worktree's pins, handles, deliveries and mirrored settings live. */
export function workspaceFolder(home: string, root: string): string {
  return join(home, 'workspaces', digest(root));
}
