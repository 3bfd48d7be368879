import MiniSearch from 'minisearch';
import { oneLine } from '../../text/markdown';
import { searchTerms, TermSieve } from '../../text/terms';
import type { Passage } from '../catalog/passages';
import type { Query } from './query';

export interface RankedPassage extends Passage {
  /** The record that it is from, which for a subagent is not the session. */
  recordId: string;
  score: number;
}

const EXCERPT_LENGTH = 220;
const EXCERPT_WORDS = 20;
const LEADING_WORDS = 4;

/** A title or a list of files is a poor thing to show when somebody said something. */
const WORTH_SHOWING = { summary: 0.25, about: 0.6, asked: 1, answered: 1, ran: 0.7, changed: 0.6 };

/** Sets each passage's score. With quoted phrases, a passage that holds none of them scores 0. */
export function scorePassages(
  passages: RankedPassage[],
  query: Query,
  weights: ReadonlyMap<string, number>,
): void {
  const sieve = sieveFor(weights);
  const index = new MiniSearch<{ id: number; text: string }>({
    fields: ['text'],
    tokenize: (text) => withPairs(sieve.termsOf(text), weights),
    processTerm: (term) => (weights.has(term) ? term : null),
  });
  passages.forEach(({ text }, id) => index.add({ id, text }));
  const results = index.search('*', {
    tokenize: () => [...weights.keys()],
    boostTerm: (term) => weights.get(term) ?? 0,
    bm25: { k: 0.6, b: 0.3, d: 0.5 },
  });
  for (const { id, score } of results) {
    const passage = passages[id as number];
    if (passage)
      passage.score = score * WORTH_SHOWING[passage.role === 'summary' ? 'summary' : passage.field];
  }
  if (query.phrases.length === 0) return;
  for (const passage of passages)
    if (!query.phrases.some((phrase) => holdsPhrase(passage.text, phrase.terms))) passage.score = 0;
}

/** The stretch of `text` that holds most of the query, on one line. */
export function excerptOf(text: string, weights: ReadonlyMap<string, number>): string {
  const words = oneLine(text, Infinity).split(' ');
  const sieve = sieveFor(weights);
  const found = words.map((word) => sieve.termsOf(word).filter((term) => weights.has(term)));
  let best = { start: 0, worth: 0 };
  found.forEach((terms, start) => {
    if (terms.length === 0) return;
    const near = new Set(found.slice(start, start + EXCERPT_WORDS).flat());
    const worth = [...near].reduce((sum, term) => sum + (weights.get(term) ?? 0), 0);
    if (worth > best.worth + 1e-9) best = { start, worth };
  });
  const start = best.start <= 2 * LEADING_WORDS ? 0 : best.start - LEADING_WORDS;
  return oneLine((start > 0 ? '…' : '') + words.slice(start).join(' '), EXCERPT_LENGTH);
}

export function sieveFor(weights: ReadonlyMap<string, number>): TermSieve {
  return new TermSieve(new Set([...weights.keys()].flatMap((key) => key.split(' '))));
}

function withPairs(terms: string[], weights: ReadonlyMap<string, number>): string[] {
  const pairs = terms.flatMap((term, i) => (weights.has(term) ? `${term} ${terms[i + 1]}` : []));
  return terms.concat(pairs.filter((pair) => weights.has(pair)));
}

function holdsPhrase(text: string, terms: string[]): boolean {
  return ` ${searchTerms(text).join(' ')} `.includes(` ${terms.join(' ')} `);
}
