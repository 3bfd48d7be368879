import type { Turn } from '../session';
import { clip } from './clip';
import type { FileEdit } from './edits';
import { toolOutput } from './harness';

const MAX_COMMAND_LENGTH = 2000;
const MAX_FAILURE_LENGTH = 1500;
const MAX_DIFF_LENGTH = 3000;

export interface ToolResult {
  output?: string;
  exitCode?: number;
  /** The agent marked the call as failed. */
  isError?: boolean;
  /** The user or a rule refused it, so it never ran. */
  refused?: boolean;
  /** The change as the tool made it, which beats what the call asked for. */
  diff?: string;
}

export function commandTurn(fullLine: string, result: ToolResult = {}): Turn {
  const line = clip(fullLine, MAX_COMMAND_LENGTH);
  const { exitCode } = result;
  const failed = exitCode === undefined ? result.isError === true : exitCode !== 0;
  const excerpt = failed ? clip(toolOutput(result.output ?? ''), MAX_FAILURE_LENGTH) : '';
  return {
    role: 'tool',
    text: excerpt ? `$ ${line}\n${excerpt}` : `$ ${line}`,
    command: { line, failed, ...(exitCode !== undefined && { exitCode }) },
  };
}

export function editTurn({ path, diff }: FileEdit, madeDiff?: string): Turn {
  const text = madeDiff ?? diff?.();
  return {
    role: 'tool',
    text: `Edited ${path}`,
    edit: text ? { path, diff: clip(text, MAX_DIFF_LENGTH) } : { path },
  };
}
