import type { Role } from './roles';
import type { Transcript } from './transcript';

export const P: Record<string, number> = {
  error: 1,
  failedTest: 1,
  tally: 0.6,
  exit: 0.45,
  located: 0.6,
  suspect: 0.4,
  warning: 0.15,
  red: 0.5,
  end: 0.3,
  fwd: 0.95,
  weakFwd: 0.8,
  back: 0.6,
  exitBack: 0.9,
  blank: 0.9,
  passedStep: 0.3,
  far: 0.45,
  reach: 80,
  repeat: 0.6,
  order: 0.04,
  orderFloor: 0.6,
  lib: 0.25,
  dup: 0.3,
  same: 0.85,
  floor: 0.08,
  cost: 0.2,
  chatter: 0.4,
  after: 0.6,
  clip: 180,
  exitLead: 1.3,
};

/** A line that is evidence of failure by itself, and lends value to those around it. */
export interface Anchor {
  index: number;
  role: Role;
  weight: number;
}

export interface Ranking {
  anchors: Anchor[];
  /** How much each line helps to explain the failure. Lines that are absent do not. */
  values: Map<number, number>;
}

const MAX_ANCHORS = 120;
const MAX_REACH = 80;

export function rankLines(transcript: Transcript): Ranking {
  const anchors = findAnchors(transcript);
  const strongest = anchors.toSorted((a, b) => b.weight - a.weight).slice(0, MAX_ANCHORS);
  const floor = (strongest[0]?.weight ?? 0) * P.floor!;
  const values = new Map<number, number>();
  for (const { index, role, weight } of strongest) {
    if (weight < floor) break;
    values.set(index, Math.max(weight, values.get(index) ?? 0));
    const closes = role === 'exit' || role === 'tally' || index === transcript.lines.length - 1;
    const opens = role === 'error' || role === 'failedTest' || /^(?:diff|@@) /.test(transcript.line(index));
    const spread = { transcript, values, floor, index };
    lend(spread, 1, weight, opens ? P.fwd! : closes ? P.back! : P.weakFwd!);
    lend(spread, -1, closes ? weight * P.exitLead! : weight, closes ? P.exitBack! : P.back!);
  }
  discountRepeats(transcript, values);
  for (const [index, value] of values) if (value < floor) values.delete(index);
  return { anchors, values };
}

function baseWeight(transcript: Transcript, index: number): number {
  const role = transcript.role(index);
  const weight = role === 'chatter' ? 0 : (P[role] ?? 0);
  const red =
    transcript.redLines.has(index) && (role === 'plain' || role === 'suspect' || role === 'warning');
  return red ? Math.max(weight, P.red!) : weight;
}

function findAnchors(transcript: Transcript): Anchor[] {
  const anchors: Anchor[] = [];
  const last = transcript.lines.length - 1;
  // Backwards, since a line matters by what follows it: a failure ends a run, and a harmless error does not.
  let failureAt = last;
  let stepPassed = false;
  for (const index of transcript.noteworthy.toReversed()) {
    const role = transcript.role(index);
    if (role === 'exit' || role === 'tally') [failureAt, stepPassed] = [index, false];
    else if (role === 'command') stepPassed = true;
    const base = baseWeight(transcript, index);
    if (base === 0) continue;
    const nearness = P.far! + (1 - P.far!) / (1 + (failureAt - index) / P.reach!);
    const weight = base * (role === 'failedTest' ? 1 : nearness) * (stepPassed ? P.passedStep! : 1);
    anchors.push({ index, role, weight });
  }
  anchors.reverse();

  const seen = new Map<string, number>();
  let earlierFailures = 0;
  let exited = false;
  for (const anchor of anchors) {
    const shape = shapeOf(transcript.line(anchor.index));
    const repeats = seen.get(shape) ?? 0;
    seen.set(shape, repeats + 1);
    const strong = anchor.weight > 0.6 && repeats === 0;
    anchor.weight *= 1 / (1 + repeats * P.repeat!);
    anchor.weight *= P.orderFloor! + (1 - P.orderFloor!) / (1 + earlierFailures * P.order! * 5);
    if (exited) anchor.weight *= P.after!;
    if (strong) earlierFailures++;
    if (anchor.role === 'exit' && earlierFailures > 0) exited = true;
  }
  if (last >= 0 && anchors.at(-1)?.index !== last && !exited)
    anchors.push({ index: last, role: 'plain', weight: P.end! });
  return anchors;
}

interface Spread {
  transcript: Transcript;
  values: Map<number, number>;
  floor: number;
  index: number;
}

function lend(
  { transcript, values, floor, index }: Spread,
  step: 1 | -1,
  weight: number,
  decay: number,
): void {
  let value = weight;
  for (let at = index + step; Math.abs(at - index) <= MAX_REACH && value >= floor; at += step) {
    if (at < 0 || at >= transcript.lines.length) return;
    const role = transcript.role(at);
    if (role === 'separator') continue;
    if (role === 'blank') value *= P.blank!;
    else if (role === 'chatter' || role === 'success') value *= P.chatter!;
    else if (role === 'command' && step === 1) return;
    else {
      const library = role === 'libraryFrame';
      value *= library ? Math.max(decay, 0.98) : decay;
      const worth = library ? value * P.lib! : role === 'exit' ? Math.min(value, weight * P.exit!) : value;
      if (worth > (values.get(at) ?? 0)) values.set(at, worth);
      if (role === 'command' || (role === 'exit' && step === 1)) return;
    }
  }
}

/** Of lines that say the same, or differ only in numbers, the most valuable keeps its value. */
function discountRepeats(transcript: Transcript, values: Map<number, number>): void {
  const texts = new Set<string>();
  const shapes = new Map<string, number>();
  for (const [index, value] of [...values].sort((a, b) => b[1] - a[1] || a[0] - b[0])) {
    const text = transcript.line(index).trim();
    const shape = shapeOf(text);
    const alike = shapes.get(shape) ?? 0;
    values.set(index, value * P.same! ** alike * (texts.has(text) ? P.dup! : 1));
    texts.add(text);
    shapes.set(shape, alike + 1);
  }
}

export function shapeOf(line: string): string {
  return line.slice(0, 200).trim().replace(/\d+/g, '0');
}
