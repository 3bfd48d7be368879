import { searchTerms } from '../../text/terms';
import type { Offer } from './offers';
import { REASONS, SIGNAL_WEIGHTS, type Signal } from './ranking/signals';
import type { Findings, Suspect } from './ranking/suspects';
import type { LineWorth } from './rungs';
import { literalsIn, wordPairs } from './structure/tokens';

/** Missing the cause costs the agent far more than reading a few lines in vain, so long odds still count. */
const STAKES = 12;
const MIN_PROBABILITY = 0.001;
const MAX_SCORED_LINES = 600;

export function suspectOffers(suspects: Suspect[], findings: Findings, budget: number): Offer[] {
  const count = Math.min(80, 10 + budget / 130);
  return suspects
    .filter(({ probability }, rank) => rank < count && probability >= MIN_PROBABILITY)
    .map((suspect) => ({
      file: suspect.file,
      region: suspect.region,
      relevance: relevanceOf(suspect.probability),
      reason: reasonFor(suspect, findings),
      worthOf: lineWorthOf(suspect, findings),
    }));
}

function relevanceOf(probability: number): number {
  return (STAKES * probability) / (1 + (STAKES - 1) * probability);
}

function reasonFor({ signals }: Suspect, { anchors, clues }: Findings): string {
  const [strongest] = (Object.keys(REASONS) as Signal[]).sort(
    (a, b) => SIGNAL_WEIGHTS[b] * signals[b] - SIGNAL_WEIGHTS[a] * signals[a],
  );
  const hasTest = anchors.some(({ role }) => role === 'test');
  const isFault = clues.goal === 'fault';
  return (REASONS[strongest ?? 'reach'] ?? '')
    .replace('SOURCE', hasTest ? 'the failing test' : isFault ? 'the failing code' : 'the code at the cursor')
    .replace('TITLE', hasTest ? "the failing test's name" : 'the question')
    .replace('MESSAGE', isFault ? 'the failure' : 'the question');
}

/** A line matters for the clues that it holds, and for being near one that does. */
function lineWorthOf({ file, region }: Suspect, { clues, matcher, anchors }: Findings): LineWorth {
  const lines = region.ownLines.slice(0, MAX_SCORED_LINES);
  const matches = lines.map((line) => {
    const text = file.textOf(line);
    let match = 0;
    for (const term of new Set(searchTerms(text))) {
      const weight =
        (clues.title.get(term) ?? 0) + (clues.code.get(term) ?? 0) + 0.5 * (clues.error.get(term) ?? 0);
      if (weight > 0) match += weight * matcher.rarityOf(term);
    }
    return (
      match +
      (literalsIn(text)
        .flatMap(wordPairs)
        .some((pair) => clues.phrases.has(pair))
        ? 3
        : 0)
    );
  });
  const best = Math.max(2, ...matches);
  const framed = anchors
    .filter((anchor) => anchor.region === region && anchor.role !== 'cursor')
    .map(({ lines }) => lines[0]);
  const worth = new Map<number, number>();
  lines.forEach((line, i) => {
    let near = 0;
    for (let j = Math.max(0, i - 4); j <= i + 4; j++)
      near = Math.max(near, (matches[j] ?? 0) * 0.75 ** Math.abs(i - j));
    const nearFrame = Math.max(0, ...framed.map((at) => 0.8 ** Math.abs(at - line)));
    worth.set(line, Math.exp((2 * near) / best + 2 * nearFrame));
  });
  return (line) => worth.get(line) ?? 1;
}
