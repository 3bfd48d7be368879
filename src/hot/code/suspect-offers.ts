import { PRIORITY } from '../../base/item';
import type { CodeContext } from './context';
import type { Offer } from './offers';
import { confidenceIn } from './ranking/confidence';
import { lineWorthOf } from './ranking/line-worth';
import { REASONS, weightOf, type Signal } from './ranking/signals';
import type { Findings, Suspect } from './ranking/suspects';

/** Missing the cause costs the agent far more than reading a few lines in vain, so long odds still count. */
const STAKES = 10;
const ANSWER_STAKES = 4;
const MAX_SUSPECTS = 80;
const MIN_RELEVANCE = 0.012;

export function suspectOffers(
  suspects: Suspect[],
  findings: Findings,
  { budget, query, mode }: CodeContext,
): Offer[] {
  const confidence = confidenceIn(suspects, findings, query);
  const isBroad = mode === 'creative';
  const stakes = findings.clues.goal === 'fault' || isBroad ? STAKES : ANSWER_STAKES;
  return suspects
    .slice(0, Math.min(MAX_SUSPECTS, 10 + budget / 130) * (isBroad ? 2 : 1))
    .map((suspect) => {
      // Breadth evens out the odds, so that many outlines beat a few bodies.
      const probability = isBroad ? Math.sqrt(suspect.probability) / 4 : suspect.probability;
      return { suspect, relevance: confidence * relevanceOf(probability, stakes) };
    })
    .filter(({ relevance }) => relevance >= MIN_RELEVANCE)
    .map(({ suspect, relevance }) => ({
      file: suspect.file,
      region: suspect.region,
      relevance,
      reason: reasonFor(suspect, findings),
      worthOf: lineWorthOf(suspect, findings),
    }));
}

function relevanceOf(probability: number, stakes: number): number {
  return PRIORITY.high * Math.tanh((stakes * probability) / PRIORITY.high);
}

function reasonFor({ signals }: Suspect, { anchors, clues }: Findings): string {
  const [strongest] = (Object.keys(REASONS) as Signal[]).sort(
    (a, b) => weightOf(b, clues.goal) * signals[b] - weightOf(a, clues.goal) * signals[a],
  );
  const isFault = clues.goal === 'fault';
  const hasTest = isFault && anchors.some(({ role }) => role === 'test');
  return (REASONS[strongest ?? 'reach'] ?? '')
    .replace('SOURCE', hasTest ? 'the failing test' : isFault ? 'the failing code' : 'the code at the cursor')
    .replace('TITLE', hasTest ? "the failing test's name" : 'the question')
    .replace('MESSAGE', isFault ? 'the failure' : 'the question');
}
