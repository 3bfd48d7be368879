import type { Entry } from '../catalog/entry';
import type { Corpus, Postings } from './corpus';
import type { Concept, Query } from './query';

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
const WHOLE_SESSION_WEIGHT = 0.5;
const PAIR_WEIGHT = 0.3;
/** BM25's k: how many mentions it takes before more of them add little. */
const SATURATION = { run: 1.2, session: 4 };
const LENGTH_PENALTY = 0.75;
const TYPICAL_MENTIONS = 4;
const TOPICALITY_POWER = 0.3;

/** Ranks sessions by BM25, both as wholes and by their best run: terms that occur close together mean more. */
export function rankSessions(corpus: Corpus, query: Query): Ranking {
  const scores = new Scores(corpus);
  const coverage = new Float64Array(corpus.runs.length);
  const rarity = new Map<string, number>();
  let asked = 0;
  for (const concept of query.concepts) {
    const postings = postingsOf(corpus, concept);
    const idf = inverseFrequency(postings.runs.length, corpus.runs.length);
    // A word that the archive lacks counts in full, and a word that is everywhere counts half.
    const share =
      postings.runs.length === 0 ? 1 : 0.5 + (0.5 * idf) / inverseFrequency(1, corpus.runs.length + 20);
    asked += share;
    for (const term of concept.terms) rarity.set(term, idf * concept.confidence);
    for (const run of postings.runs) add(coverage, run, concept.confidence * share);
    scores.add(postings, concept.confidence, true);
  }
  for (const pair of query.pairs) scores.add(corpus.postings(...pair), PAIR_WEIGHT, false);

  const needed = Math.max(Number.MIN_VALUE, Math.min(LEAST_COVERAGE * asked, ENOUGH_WORDS));
  const phrases = query.phrases.map(({ terms }) => new Set(corpus.postings(...terms).runs));
  const matching = new Map<number, number[]>();
  corpus.runs.forEach(({ session }, run) => {
    const isMatch =
      phrases.length > 0 ? phrases.some((found) => found.has(run)) : (coverage[run] ?? 0) >= needed;
    if (isMatch && !matching.get(session)?.push(run)) matching.set(session, [run]);
  });

  const candidates = [...matching].flatMap(([number, found]) => {
    const session = corpus.sessions[number];
    if (!session || !phrases.every((phrase) => found.some((run) => phrase.has(run)))) return [];
    const best = found
      .sort((a, b) => (scores.ofRuns[b] ?? 0) - (scores.ofRuns[a] ?? 0))
      .slice(0, RUNS_PER_SESSION);
    const [first = 0] = best;
    return {
      session,
      score: (scores.ofRuns[first] ?? 0) + WHOLE_SESSION_WEIGHT * (scores.ofSessions[number] ?? 0),
      coverage: (coverage[first] ?? 0) / asked,
      runs: best.flatMap((run) => corpus.runs[run] ?? []),
    };
  });
  return { candidates, rarity };
}

class Scores {
  readonly ofRuns: Float64Array;
  readonly ofSessions: Float64Array;
  private readonly allTerms: number;

  constructor(private readonly corpus: Corpus) {
    this.ofRuns = new Float64Array(corpus.runs.length);
    this.ofSessions = new Float64Array(corpus.sessions.length);
    this.allTerms = corpus.sessionLengths.reduce((sum, length) => sum + length, 0);
  }

  /** A word that names a topic recurs once a session has it. One that is merely unusual, like "slightly", does not. */
  add({ runs, counts }: Postings, confidence: number, weighsTopicality: boolean): void {
    const { corpus, allTerms } = this;
    const inSessions = new Float64Array(corpus.sessions.length);
    runs.forEach((run, i) => add(inSessions, corpus.runs[run]?.session ?? 0, counts[i] ?? 0));
    const mentions = counts.reduce((sum, count) => sum + count, 2);
    const sessions = inSessions.reduce((sum, count) => sum + Math.sign(count), 1);
    const topicality = weighsTopicality ? (mentions / sessions / TYPICAL_MENTIONS) ** TOPICALITY_POWER : 1;
    const weight = confidence * topicality * inverseFrequency(runs.length, corpus.runs.length);
    runs.forEach((run, i) => {
      const length = ((corpus.runs[run]?.length ?? 0) * corpus.runs.length) / allTerms;
      add(this.ofRuns, run, weight * saturate(counts[i] ?? 0, length, SATURATION.run));
    });
    inSessions.forEach((count, session) => {
      const length = ((corpus.sessionLengths[session] ?? 0) * corpus.sessions.length) / allTerms;
      if (count > 0) add(this.ofSessions, session, weight * saturate(count, length, SATURATION.session));
    });
  }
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
function saturate(count: number, length: number, k: number): number {
  return (count * (k + 1)) / (count + k * (1 - LENGTH_PENALTY + LENGTH_PENALTY * length));
}

function add(sums: Float64Array, index: number, value: number): void {
  sums[index] = (sums[index] ?? 0) + value;
}
