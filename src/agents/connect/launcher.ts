import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { distFolder } from '../../base/assets';
import { writeAtomically } from '../../base/atomic-write';
import { triadHome } from '../../base/home';
import { quoteForShell } from './quoting';

export interface LauncherOptions {
  /** `TRIAD_HOME`. */
  home?: string;
  /** Node, or an editor's executable, which can act as Node. */
  runtime?: string;
  /** The path of `cli.js`. */
  cli?: string;
}

const NOTICE = 'Runs the triad command for coding agents. Context Triad rewrites this file when it moves.';
const GONE = 'triad: Context Triad is no longer installed. Install it again, or remove this entry.';

export function launcherPath(home: string = triadHome()): string {
  return join(home, 'bin', process.platform === 'win32' ? 'triad.cmd' : 'triad');
}

/** Writes the script that agents' configs name, and returns its path, which no update changes. */
export function ensureLauncher(options: LauncherOptions = {}): string {
  const { home = triadHome(), runtime = process.execPath, cli = join(distFolder, 'cli.js') } = options;
  const path = launcherPath(home);
  const script = (process.platform === 'win32' ? batchScript : shellScript)({ home, runtime, cli });
  if (!existsSync(path) || readFileSync(path, 'utf8') !== script)
    writeAtomically(path, script, { mode: 0o700 });
  return path;
}

/** An extension's folder ends in its version. Until a window has run the new one, it is found by the rest. */
function versionlessFolder(cli: string): string | undefined {
  const folder = dirname(dirname(cli));
  const name = /^(.+\..+-)\d+\.\d+\.\d+/.exec(basename(folder))?.[1];
  return name && join(dirname(folder), name);
}

function shellScript({ home, runtime, cli }: Required<LauncherOptions>): string {
  const prefix = versionlessFolder(cli);
  const findUpdate = prefix
    ? `[ -f "$cli" ] || for found in ${quoteForShell(prefix)}[0-9]*/dist/cli.js; do cli=$found; done\n`
    : '';
  return `#!/bin/sh
# ${NOTICE}
runtime=${quoteForShell(runtime)}
cli=${quoteForShell(cli)}
${findUpdate}[ -x "$runtime" ] || runtime=$(command -v node)
if [ ! -f "$cli" ] || [ -z "$runtime" ]; then
  [ "$1" = hook ] && exit 0
  echo ${quoteForShell(GONE)} >&2
  exit 1
fi
export TRIAD_HOME=${quoteForShell(home)} ELECTRON_RUN_AS_NODE=1
exec "$runtime" "$cli" "$@"
`;
}

function batchScript({ home, runtime, cli }: Required<LauncherOptions>): string {
  const escape = (path: string): string => path.replaceAll('%', '%%');
  const prefix = versionlessFolder(cli);
  return [
    '@echo off',
    `rem ${NOTICE}`,
    'setlocal',
    // The paths below are UTF-8, which cmd reads only in this code page.
    ...(/[^ -~]/.test(home + runtime + cli) ? ['chcp 65001 >nul <nul'] : []),
    `set "runtime=${escape(runtime)}"`,
    `set "cli=${escape(cli)}"`,
    ...(prefix
      ? [`if not exist "%cli%" for /d %%d in ("${escape(prefix)}*") do set "cli=%%~d\\dist\\cli.js"`]
      : []),
    'if not exist "%runtime%" for %%n in (node.exe) do set "runtime=%%~$PATH:n"',
    'if not exist "%runtime%" goto gone',
    'if not exist "%cli%" goto gone',
    `set "TRIAD_HOME=${escape(home)}"`,
    'set ELECTRON_RUN_AS_NODE=1',
    '"%runtime%" "%cli%" %*',
    'exit /b %errorlevel%',
    ':gone',
    'if "%~1"=="hook" exit /b 0',
    `echo ${GONE} 1>&2`,
    'exit /b 1',
    '',
  ].join('\r\n');
}
