import { searchTerms } from '../text/terms';

const SAMPLE_CHARACTERS = 8000;

/** Scores a text from 0 to 1 by how many of the question's terms it holds. Half of them is a full match. */
export function queryMatcher(query: string): (text: string) => number {
  const wanted = new Set(searchTerms(query.slice(0, SAMPLE_CHARACTERS)));
  if (wanted.size === 0) return () => 0;
  return (text) => {
    const found = new Set(searchTerms(text.slice(0, SAMPLE_CHARACTERS)).filter((term) => wanted.has(term)));
    return Math.min(1, found.size / Math.max(1, wanted.size / 2));
  };
}

/** Raises `base` toward 1 by `evidence`. Both run from 0 to 1. */
export function raise(base: number, evidence: number): number {
  return base + (1 - base) * evidence;
}
