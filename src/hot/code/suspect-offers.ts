import type { Offer } from './offers';
import { lineWorthOf } from './ranking/line-worth';
import { contribution, REASONS, type Signal } from './ranking/signals';
import type { Findings, Suspect } from './ranking/suspects';

/** Missing the cause costs the agent far more than reading a few lines in vain, so long odds still count. */
const STAKES = 12;
const MIN_PROBABILITY = 0.001;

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
    (a, b) => contribution(b, signals, clues.goal) - contribution(a, signals, clues.goal),
  );
  const isFault = clues.goal === 'fault';
  const hasTest = isFault && anchors.some(({ role }) => role === 'test');
  return (REASONS[strongest ?? 'reach'] ?? '')
    .replace('SOURCE', hasTest ? 'the failing test' : isFault ? 'the failing code' : 'the code at the cursor')
    .replace('TITLE', hasTest ? "the failing test's name" : 'the question')
    .replace('MESSAGE', isFault ? 'the failure' : 'the question');
}
