import type { Entry } from '../catalog/entry';
import type { Corpus, Postings } from './corpus';
import type { Concept, Query } from './query';

export const T = (name: string, value: number): number =>
  (globalThis as { TUNE?: Record<string, number> }).TUNE?.[name] ?? value;

export interface Candidate {
  session: Entry;
  score: number;
  /** The share of the query that its best run answers, from 0 to 1. */
  coverage: number;
  /** Best first. */
  runs: { entry: Entry; index: number }[];
}

export interface Ranking {
  candidates: Candidate[];
  /** How rare each of the query's terms is. */
  rarity: Map<string, number>;
}

/** A run must answer this share of the query, or this many of its words: an unrelated query finds nothing. */
const LEAST_COVERAGE = 0.36;
const ENOUGH_WORDS = 4;
const RUNS_PER_SESSION = 3;

/** Ranks sessions by BM25, both as wholes and by their best run: terms that occur close together mean more. */
export function rankSessions(corpus: Corpus, query: Query): Ranking {
  const { runs, sessions, sessionLengths } = corpus;
  const allTerms = sessionLengths.reduce((sum, length) => sum + length, 0);
  const runScores = new Float64Array(runs.length);
  const runCoverage = new Float64Array(runs.length);
  const sessionScores = new Float64Array(sessions.length);
  const rarity = new Map<string, number>();
  let asked = 0;

  for (const concept of query.concepts) {
    const postings = postingsOf(corpus, concept);
    const idf = inverseFrequency(postings.runs.length, runs.length);
    // A word that the archive lacks counts in full, and a word that is everywhere counts half.
    const share = postings.runs.length === 0 ? 1 : 0.5 + (0.5 * idf) / inverseFrequency(1, runs.length + 20);
    asked += share;
    for (const term of concept.terms) rarity.set(term, idf * concept.confidence);
    const inSessions = new Map<number, number>();
    postings.runs.forEach((run, i) => {
      const { length = 0, session = 0 } = runs[run] ?? {};
      const count = postings.counts[i] ?? 0;
      add(
        runScores,
        run,
        concept.confidence *
          idf *
          saturate(count, (length * runs.length) / allTerms, T('rk', 1.2), T('rb', 0.75)),
      );
      add(runCoverage, run, concept.confidence * share);
      inSessions.set(session, (inSessions.get(session) ?? 0) + count);
    });
    const sessionIdf =
      concept.confidence *
      (T('mix', 0.5) * idf + (1 - T('mix', 0.5)) * inverseFrequency(inSessions.size, sessions.length));
    for (const [session, count] of inSessions) {
      const length = ((sessionLengths[session] ?? 0) * sessions.length) / allTerms;
      add(sessionScores, session, sessionIdf * saturate(count, length, T('sk', 4), T('sb', 0.75)));
    }
  }

  const needed = Math.min(LEAST_COVERAGE * asked, ENOUGH_WORDS);
  const phrases = query.phrases.map(({ terms }) => new Set(corpus.postings(...terms).runs));
  const matching = new Map<number, number[]>();
  runs.forEach(({ session }, run) => {
    const covered = runCoverage[run] ?? 0;
    if (phrases.length > 0 ? !phrases.some((found) => found.has(run)) : covered === 0 || covered < needed)
      return;
    const found = matching.get(session) ?? [];
    matching.set(session, found);
    found.push(run);
  });

  const candidates = [...matching].flatMap(([number, found]) => {
    const session = sessions[number];
    if (!session || !phrases.every((phrase) => found.some((run) => phrase.has(run)))) return [];
    const best = found.sort((a, b) => (runScores[b] ?? 0) - (runScores[a] ?? 0)).slice(0, RUNS_PER_SESSION);
    const [first = 0] = best;
    return {
      session,
      score:
        T('sw', 0.5) * (sessionScores[number] ?? 0) +
        (runScores[first] ?? 0) +
        T('second', 0) * (runScores[best[1] ?? -1] ?? 0),
      coverage: (runCoverage[first] ?? 0) / asked,
      runs: best.flatMap((run) => runs[run] ?? []),
    };
  });
  return { candidates, rarity };
}

function postingsOf(corpus: Corpus, { terms }: Concept): Postings {
  if (terms.length === 1) return corpus.postings(...terms);
  const counts = new Map<number, number>();
  for (const postings of terms.map((term) => corpus.postings(term)))
    postings.runs.forEach((run, i) => counts.set(run, (counts.get(run) ?? 0) + (postings.counts[i] ?? 0)));
  return { runs: [...counts.keys()], counts: [...counts.values()] };
}

/** Smoothed as if there were a few more, so that words still differ in an archive of one or two records. */
function inverseFrequency(found: number, total: number): number {
  return Math.log(1 + (total + 3 - found) / (found + 0.5));
}

/** BM25's term frequency. `length` is relative to the average. */
function saturate(count: number, length: number, k: number, b: number): number {
  return (count * (k + 1)) / (count + k * (1 - b + b * length));
}

function add(sums: Float64Array, index: number, value: number): void {
  sums[index] = (sums[index] ?? 0) + value;
}
