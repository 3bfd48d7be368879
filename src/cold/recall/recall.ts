import type { Item } from '../../base/item';
import type { Entry } from '../catalog/entry';
import type { CatalogView } from '../catalog/view';
import { findMatches, type Match, type RecordReader } from '../search/search';
import type { Store } from '../store/store';
import type { RecallRequest } from '../types';
import { chunkMatches } from './chunks';
import { topicItem } from './items';

const MAX_HITS = 20;
/** A hit far weaker than the best would only fill the budget. */
const LEAST_SHARE_OF_BEST = 0.4;
const TOKENS_PER_TOPIC = 250;

/** Candidates for a context: the attached records, then the query's hits by topic. */
export function recallItems(
  store: Store,
  view: CatalogView,
  { query, allProjects, budget }: RecallRequest,
  attached: Entry[],
  read: RecordReader,
): Item[] {
  const settings = store.options.settings();
  const found = query ? findMatches(store, view, { query, allProjects, limit: MAX_HITS }, read).matches : [];
  const bestScore = found[0]?.score ?? 1;
  const recalling = {
    bestScore,
    weighsImportance: settings['signals.importance'],
    project: store.options.project.name,
  };
  const chosen = [...new Set(attached)].flatMap(
    (session) => found.find((match) => match.session === session) ?? asMatch(session, read),
  );
  const hits = found.filter(
    (match) => !chosen.includes(match) && match.score >= bestScore * LEAST_SHARE_OF_BEST,
  );
  const topics = chunkMatches(hits, settings['archive.similarity']);
  return [
    ...chosen.map((match) => topicItem([[match]], { ...recalling, isAttached: true })),
    ...topics
      .slice(0, Math.min(8, Math.max(2, budget / TOKENS_PER_TOPIC)))
      .map((topic) => topicItem(topic, { ...recalling, isAttached: false })),
  ];
}

function asMatch(session: Entry, read: RecordReader): Match[] {
  const record = read(session.id);
  return record ? [{ session, record, score: 1, coverage: 1, passages: [], terms: new Map() }] : [];
}
