import { readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';

export interface Project {
  /** The git common directory, which worktrees share. Outside git, the folder itself. */
  key: string;
  name: string;
  /** The top of this worktree. Outside git, the folder itself. */
  root: string;
  /** This worktree's own git directory. */
  gitDir?: string;
}

/** Reads `.git` without running git, so it is fast enough for a hook and safe in an untrusted folder. */
export function findProject(folder: string): Project {
  const start = realPath(folder);
  for (let root = start; ; root = dirname(root)) {
    const gitDir = gitDirAt(root);
    if (gitDir) {
      const key = realPath(resolve(gitDir, readTrimmed(join(gitDir, 'commondir')) ?? '.'));
      return { key, name: basename(basename(key) === '.git' ? dirname(key) : key), root, gitDir };
    }
    if (dirname(root) === root) return { key: start, name: basename(start), root: start };
  }
}

/** The path with links resolved, or just absolute when it does not exist. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return resolve(path);
  }
}

function gitDirAt(folder: string): string | undefined {
  const dotGit = join(folder, '.git');
  try {
    if (statSync(dotGit).isDirectory()) return dotGit;
  } catch {
    return undefined;
  }
  const target = /^gitdir: (.+)$/m.exec(readTrimmed(dotGit) ?? '')?.[1];
  return target && resolve(folder, target);
}

function readTrimmed(path: string): string | undefined {
  try {
    return readFileSync(path, 'utf8').trim();
  } catch {
    return undefined;
  }
}
