import { execFile } from 'node:child_process';

export interface GitOptions {
  timeoutMs?: number;
  maxBytes?: number;
}

/**
 * Git's output, or undefined when git is missing, fails or runs out of time. Output past `maxBytes` is cut.
 * It takes no locks, so it never gets in the way of the user's own git.
 */
export function runGit(cwd: string, args: string[], options: GitOptions = {}): Promise<string | undefined> {
  return new Promise((resolve) => {
    execFile(
      'git',
      ['--no-optional-locks', '-c', 'core.fsmonitor=false', '-c', 'core.quotePath=false', ...args],
      {
        cwd,
        timeout: options.timeoutMs ?? 5000,
        maxBuffer: options.maxBytes ?? 16 * 2 ** 20,
        windowsHide: true,
      },
      (error, stdout) =>
        resolve(!error || error.code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER' ? stdout : undefined),
    );
  });
}
