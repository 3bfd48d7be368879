import { digest } from '../../base/hash';
import { summarize, type Entry } from '../catalog/entry';
import { runsOf, type Passage } from '../catalog/passages';
import { newestFirst, type CatalogView } from '../catalog/view';
import type { StoredRecord } from '../store/record';
import type { Store } from '../store/store';
import type { Hit, SearchRequest, SearchResult } from '../types';
import { Corpus } from './corpus';
import { parseQuery, type Query } from './query';
import { excerptOf, scorePassages, type RankedPassage } from './rank-passages';
import { rankSessions, type Candidate, type Ranking } from './rank-runs';
import { sessionsIn } from './scope';

export interface Match {
  session: Entry;
  record: StoredRecord;
  /** Before importance. */
  score: number;
  coverage: number;
  /** Best first. Empty only for a record that was attached, not found. */
  passages: RankedPassage[];
  /** The terms that found it, with how rare each is. */
  terms: ReadonlyMap<string, number>;
}

export interface Matches extends Omit<SearchResult, 'hits'> {
  matches: Match[];
}

export type RecordReader = (id: string) => StoredRecord | undefined;

const DEFAULT_LIMIT = 10;
/** Fewer hits than this, and the query is widened. */
const FEW = 3;
const ASSOCIATE_CONFIDENCE = 0.5;
/** A remembered fix that answers this much of the query is what the user came for. */
const FIX_COVERAGE = 0.6;
/** How much of a session's importance reaches its rank: it settles near ties, and never beats a better match. */
const IMPORTANCE_POWER = 0.15;

/** The catalog finds the best runs of the best sessions, and their passages are then ranked one by one. */
export function findMatches(
  store: Store,
  view: CatalogView,
  request: SearchRequest,
  read: RecordReader,
): Matches {
  const settings = store.options.settings();
  const limit = request.limit ?? DEFAULT_LIMIT;
  const corpus = new Corpus(view, sessionsIn(view, request, store.options));
  const query = parseQuery(request.query, corpus);
  const worth = ({ score, session }: Pick<Candidate, 'score' | 'session'>): number =>
    score * (settings['signals.importance'] ? session.importance ** IMPORTANCE_POWER : 1);
  const bestFirst = (a: Omit<Candidate, 'runs'>, b: Omit<Candidate, 'runs'>): number =>
    Number(isTheFix(b)) - Number(isTheFix(a)) || worth(b) - worth(a) || newestFirst(a.session, b.session);
  const withPassages = ({ candidates, rarity }: Ranking, count: number): Match[] =>
    readPassages(candidates.sort(bestFirst).slice(0, count), query, rarity, read);

  const matches = withPassages(rankSessions(corpus, query), limit);
  const isThin = matches.length > 0 && matches.length < Math.min(FEW, limit) && query.phrases.length === 0;
  const associates = isThin && settings['signals.associations'] ? associatesOf(store, query, matches) : [];
  if (associates.length === 0) return { matches, corrections: query.corrections, widenedWith: [] };

  const concepts = associates.map((term) => ({ terms: [term], confidence: 1 }));
  const wider = rankSessions(corpus, { ...query, concepts, pairs: [] });
  wider.candidates = wider.candidates.filter(
    ({ session }) => !matches.some((match) => match.session === session),
  );
  const more = withPassages(wider, Math.min(FEW, limit - matches.length));
  const scale = (ASSOCIATE_CONFIDENCE * (matches.at(-1)?.score ?? 0)) / (more[0]?.score ?? 1);
  return {
    matches: matches.concat(more.map((match) => ({ ...match, score: match.score * scale, coverage: 0 }))),
    corrections: query.corrections,
    widenedWith: more.length > 0 ? associates : [],
  };
}

export function toHit({ session, record, score, passages: [best], terms }: Match): Hit {
  const { text = record.gist, role = 'summary' } = best ?? {};
  const { metadata } = record;
  return {
    ...summarize(session),
    source: (best?.recordId === record.id && record.turns[best.turn ?? -1]?.source) || session.source,
    passage: text,
    excerpt: excerptOf(text, terms),
    role,
    score: Number(score.toFixed(2)),
    ...(metadata && { metadata }),
  };
}

function isTheFix({ session, coverage }: Omit<Candidate, 'runs'>): boolean {
  return session.kind === 'fix' && coverage >= FIX_COVERAGE;
}

function readPassages(
  candidates: Candidate[],
  query: Query,
  rarity: Ranking['rarity'],
  read: RecordReader,
): Match[] {
  const matches = candidates.flatMap(({ session, score, coverage, runs }) => {
    const record = read(session.id);
    if (!record) return [];
    const runsByRecord = new Map<string, Passage[][]>();
    const passages = runs.flatMap(({ entry: { id }, index }) => {
      const holder = runsByRecord.has(id) ? undefined : id === session.id ? record : read(id);
      if (holder) runsByRecord.set(id, runsOf(holder));
      return (runsByRecord.get(id)?.[index] ?? []).map((passage) => ({ ...passage, recordId: id, score: 0 }));
    });
    return { session, record, score, coverage, passages, terms: rarity };
  });
  scorePassages(
    matches.flatMap((match) => match.passages),
    query,
    rarity,
  );
  for (const match of matches)
    match.passages = match.passages.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score);
  return matches.filter((match) => match.passages.length > 0);
}

/** Terms that occur with the query's in the projects where it found something. */
function associatesOf(store: Store, query: Query, matches: Match[]): string[] {
  const { projects } = store.associations.read();
  const asked = new Set(query.concepts.flatMap((concept) => concept.terms));
  const keys = new Set(matches.flatMap((match) => match.session.projects));
  const found = [...keys]
    .flatMap((key) => projects[digest(key)] ?? [])
    .flatMap(([term, others]) => (asked.has(term) ? others : []));
  return [...new Set(found)].filter((term) => !asked.has(term)).slice(0, 4);
}
