import type { Corpus, Postings } from './corpus';

/** BM25's k: how many mentions it takes before more of them add little. */
const SATURATION = { run: 1.2, session: 6 };
const LENGTH_PENALTY = 0.75;
const TYPICAL_MENTIONS = 4;
const TOPICALITY_POWER = 0.5;
/** People recall a session in their own words, so one rare word must not outweigh all the rest. */
const RARITY_POWER = 0.5;

/** The scores of every run and of every whole session, as the query's terms are added. */
export class Scores {
  readonly ofRuns: Float64Array;
  readonly ofSessions: Float64Array;
  /** The least relative length that each session is taken to have. Every commit is short, so that earns it nothing. */
  private readonly shortest: Uint8Array;

  constructor(private readonly corpus: Corpus) {
    this.shortest = Uint8Array.from(corpus.sessions, ({ kind }) => Number(kind === 'commit'));
    this.ofRuns = new Float64Array(corpus.runLengths.length);
    this.ofSessions = new Float64Array(corpus.sessions.length);
  }

  /** Returns the weight that the term was given. */
  add({ runs, counts }: Postings, confidence: number, weighsTopicality: boolean): number {
    const { sessionOfRun, runLengths, sessionLengths, runCount, typical } = this.corpus;
    const inSessions = new Float64Array(sessionLengths.length);
    let [mentions, sessions] = [2, 1];
    for (let i = 0; i < runs.length; i++) {
      const session = sessionOfRun[runs[i] ?? 0] ?? 0;
      if (inSessions[session] === 0) sessions++;
      increase(inSessions, session, counts[i] ?? 0);
      mentions += counts[i] ?? 0;
    }
    // A word that names a topic recurs once a session has it. One that is merely unusual does not.
    const topicality = weighsTopicality ? (mentions / sessions / TYPICAL_MENTIONS) ** TOPICALITY_POWER : 1;
    const weight = confidence * topicality * inverseFrequency(runs.length, runCount) ** RARITY_POWER;
    for (let i = 0; i < runs.length; i++) {
      const run = runs[i] ?? 0;
      const length = Math.max(
        this.shortest[sessionOfRun[run] ?? 0] ?? 0,
        (runLengths[run] ?? 0) / typical.run,
      );
      increase(this.ofRuns, run, weight * saturate(counts[i] ?? 0, length, SATURATION.run));
    }
    for (let session = 0; session < inSessions.length; session++) {
      const length = Math.max(this.shortest[session] ?? 0, (sessionLengths[session] ?? 0) / typical.session);
      increase(
        this.ofSessions,
        session,
        weight * saturate(inSessions[session] ?? 0, length, SATURATION.session),
      );
    }
    return weight;
  }
}

/** Smoothed as if there were a few more, so that words still differ in an archive of one or two records. */
export function inverseFrequency(found: number, total: number): number {
  return Math.log(1 + (total + 3 - found) / (found + 0.5));
}

export function increase(sums: Float64Array, index: number, value: number): void {
  sums[index] = (sums[index] ?? 0) + value;
}

/** BM25's term frequency. `length` is relative to the average. */
function saturate(count: number, length: number, k: number): number {
  return (count * (k + 1)) / (count + k * (1 - LENGTH_PENALTY + LENGTH_PENALTY * length));
}
