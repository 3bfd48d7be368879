import { clipLine } from '../lines';
import type { Anchor } from './rank';
import { findReferences, type Reference } from './references';
import { anyOf, type Role } from './roles';
import type { Transcript } from './transcript';

export interface Verdict {
  showsFailure: boolean;
  showsSuccess: boolean;
}

const COMPILER_ERROR = /^\S+[:(]\d+\S* (?:- )?(?:fatal )?error\b|^error(?:\[\w+\]| [A-Z]+\d+):/;
/** Compilers such as Go's name no severity. */
const BARE_DIAGNOSTIC = /^\S+:\d+:\d+: (?!note|info|help)/;
/** A numbered line heads a failure in some runners, but is as often just a list. */
const NUMBERED = /^\s*\d+\) /;
const ONLY_WARNINGS = /\(0 errors/;
const MAX_REFERENCES = 40;
const MAX_FAILED_TESTS = 50;

/** An error that is followed by a summary of success was only logged. A count of failures always stands. */
export function readVerdict(transcript: Transcript): Verdict {
  let error = false;
  let success = false;
  for (const index of transcript.noteworthy) {
    const role = transcript.role(index);
    const line = transcript.line(index).slice(0, 300);
    if (role === 'success' || (role === 'tally' && ONLY_WARNINGS.test(line)))
      [error, success] = [false, true];
    else if (
      role === 'tally' ||
      (role === 'error' && COMPILER_ERROR.test(line)) ||
      line.startsWith('--- FAIL')
    ) {
      return { showsFailure: true, showsSuccess: false };
    } else if (role === 'failedTest') error ||= !NUMBERED.test(line);
    else error ||= role === 'error' || role === 'exit' || (role === 'located' && BARE_DIAGNOSTIC.test(line));
  }
  return { showsFailure: error, showsSuccess: success && !error };
}

const HEADLINE_PREFERENCE: Partial<Record<Role, number>> = {
  error: 1,
  located: 0.9,
  suspect: 0.7,
  failedTest: 0.35,
  warning: 0.5,
  tally: 0.3,
  exit: 0.3,
};
/** These announce an error, or say where it is, and leave the naming to another line. */
const ANNOUNCES = /^\s*(?:Traceback \(|Error Trace:|\S+:\d+: \w+$)|^\s*\S+:\s*$/;

/** The line that best names the failure. */
export function findHeadline(transcript: Transcript, anchors: Anchor[]): number | undefined {
  let best: number | undefined;
  let bestScore = 0;
  for (const { index, role, weight } of anchors) {
    const announces = ANNOUNCES.test(transcript.line(index).slice(0, 300));
    const score = weight * (HEADLINE_PREFERENCE[role] ?? 0.1) * (announces ? 0.3 : 1);
    // An earlier line stays unless a later one is clearly better, since later errors often follow from it.
    if (score > bestScore * 1.3) [best, bestScore] = [index, score];
  }
  return best;
}

/** The line's text, joined with the next when it breaks off before its message. */
export function headlineText(transcript: Transcript, index: number): string {
  const line = transcript.line(index).trim();
  const text = line.endsWith(':') ? `${line} ${transcript.line(index + 1).trim()}`.trim() : line;
  return clipLine(text.replace(/^E {2,}/, ''));
}

/** Python prints the innermost frame last. */
const OUTERMOST_FIRST = /^\s*File "|\.py:\d+:(?: in \S+| \w*)?$/;

/** Places that the failure names: its own first, innermost first, and libraries last. */
export function collectReferences(transcript: Transcript, values: Map<number, number>): Reference[] {
  const top = Math.max(0, ...values.values());
  const indexes = [...values.keys()].sort((a, b) => a - b);
  const found: { reference: Reference; rank: number }[] = [];
  let traceStart = 0;
  let inTrace = false;
  for (const index of indexes) {
    const line = transcript.line(index).slice(0, 500);
    const role = transcript.role(index);
    if (role === 'failedTest' || line.startsWith('Traceback')) inTrace = false;
    const central = role !== 'warning' && (role === 'frame' || (values.get(index) ?? 0) > top * 0.3);
    for (const reference of findReferences(line)) {
      const entry = { reference, rank: reference.library ? 2 : central ? 0 : 1 };
      if (!inTrace) traceStart = found.length;
      inTrace = OUTERMOST_FIRST.test(line);
      found.splice(inTrace ? traceStart : found.length, 0, entry);
    }
    if (found.length > MAX_REFERENCES * 5) break;
  }
  const distinct = new Map<string, Reference>();
  for (const { reference } of found.sort((a, b) => a.rank - b.rank)) {
    const key = `${reference.path}:${reference.line}`;
    distinct.set(key, { ...reference, ...distinct.get(key) });
  }
  return [...distinct.values()].slice(0, MAX_REFERENCES);
}

const TEST_NAME = anyOf(
  '',
  /^--- FAIL: (\S+)|^FAILED (\S+?(?:\[.*?\])?)(?: - |$)|^test (\S+) \.\.\. FAILED|^_{3,} (.+?) _{3,}$/,
  /^(?:FAIL|ERROR):? +(.+)|^not ok \d+ (?:- )?(.+)|^[✗✕✖✘×●] +(.+)|^\[ +FAILED +\] ([\w./]+\.\S+)|^\d+\) (.+?):?$/,
  /^(.+?) +(?:Time elapsed.*<<<|FAILED|\[FAIL\])/,
);
const DURATION = / \(?[\d.]+ ?m?s\)?$/;

export function collectFailedTests(transcript: Transcript): string[] {
  const names = new Set<string>();
  for (const index of transcript.noteworthy) {
    if (transcript.role(index) !== 'failedTest') continue;
    const name = TEST_NAME.exec(transcript.line(index).trim().slice(0, 300))?.slice(1).find(Boolean);
    if (name && names.size < MAX_FAILED_TESTS * 2) names.add(name.replace(DURATION, ''));
  }
  // Runners name a test twice, once with its file: the fuller name is kept.
  const all = [...names];
  const isShortFormOf = (name: string, other: string): boolean =>
    other.endsWith(`::${name.replace('.', '::')}`) ||
    other.endsWith(`::${name}`) ||
    (/ [>›] /.test(other.slice(-name.length - 3, -name.length)) && other.endsWith(name));
  return all.filter((name) => !all.some((other) => isShortFormOf(name, other))).slice(0, MAX_FAILED_TESTS);
}
