import { searchTerms } from '../../text/terms';
import type { Match } from '../search/search';

/** Hits that say the same thing, best first. */
export type Chunk = [Match, ...Match[]];

/** Chunks on one subject, best first. */
export type Topic = [Chunk, ...Chunk[]];

type Vector = Map<string, number>;

/** Chunks need only half of the similarity of hits to share a topic. */
const TOPIC_SHARE = 0.5;

/** Groups hits whose best passages have a cosine of at least `similarity`, then those groups by topic. */
export function chunkMatches(matches: Match[], similarity: number): Topic[] {
  const vectors = new Map(matches.map((match) => [match, vectorOf(match.passages[0]?.text ?? '')]));
  const alike = (a: Match, b: Match): number => cosine(vectors.get(a), vectors.get(b));
  // What an agent wrote must not gain trust by being counted with what a person said, nor a fix lose its diff.
  const isSameSort = ({ session: a }: Match, { session: b }: Match): boolean =>
    a.kind === b.kind && a.details.agentWritten === b.details.agentWritten;
  const chunks = cluster(matches, (a, b) => isSameSort(a, b) && alike(a, b) >= similarity - 1e-9);
  return cluster(
    chunks,
    ([a], [b]) => isSameSort(a, b) && a.session.kind !== 'fix' && alike(a, b) >= similarity * TOPIC_SHARE,
  );
}

/** Each joins the first group whose leader it is like, so groups cannot drift along a chain of neighbours. */
function cluster<T>(members: T[], isAlike: (leader: T, member: T) => boolean): [T, ...T[]][] {
  const groups: [T, ...T[]][] = [];
  for (const member of members) {
    const group = groups.find(([leader]) => isAlike(leader, member));
    if (group) group.push(member);
    else groups.push([member]);
  }
  return groups;
}

function vectorOf(text: string): Vector {
  const vector: Vector = new Map();
  for (const term of searchTerms(text)) vector.set(term, (vector.get(term) ?? 0) + 1);
  return vector;
}

function cosine(a: Vector | undefined, b: Vector | undefined): number {
  if (!a?.size || !b?.size) return 0;
  let product = 0;
  for (const [term, count] of a) product += count * (b.get(term) ?? 0);
  return product / (Math.hypot(...a.values()) * Math.hypot(...b.values()));
}
