import { searchTerms } from '../../../text/terms';
import { isTestPath } from '../priming/path-names';
import type { Findings, Suspect } from './suspects';

/** How much a failure says about code that it does not point at, by what it does point at. */
const BY_ROLE = { test: 1, frame: 0.5, diagnostic: 0.1 };
const CONSULTED = 5;
/** The summed rarity at which shared words stop looking like chance. */
const CONVINCING_RARITY = 7;
const ABOUT_THE_CURSOR = /\b(?:this|these|here|select(?:ed|ion)|highlighted)\b/i;

/**
 * How likely it is that any suspect is wanted, from 0 to 1. Some region always ranks first, even for a refused
 * `git push` or a question about the weather.
 */
export function confidenceIn(suspects: Suspect[], findings: Findings, query: string): number {
  const leaders = suspects.slice(0, CONSULTED);
  const isNamed = Math.max(0, ...leaders.map(({ signals }) => signals.mentioned));
  if (findings.clues.goal === 'fault') {
    const quoted = Math.max(0, ...leaders.map(({ signals }) => signals.phrase)) ** 2;
    const pointed = findings.anchors.map(({ role, strength, file }) => {
      if (role === 'frame' && isTestPath(file.path)) return strength;
      if (role === 'test' || role === 'frame' || role === 'diagnostic') return strength * BY_ROLE[role];
      return role === 'cursor' && isTestPath(file.path) && findings.clues.ranTests ? 0.7 : 0;
    });
    return Math.max(0.2 * isNamed, 0.3 * quoted, ...pointed);
  }
  const hasCursor = findings.clues.probes.length > 0;
  const match = Math.max(0, ...leaders.map((suspect) => answersQuestion(suspect, findings)));
  return Math.max(isNamed, match * (hasCursor && ABOUT_THE_CURSOR.test(query) ? 0.15 : 1));
}

function answersQuestion({ file, region }: Suspect, { clues, matcher }: Findings): number {
  const wording = file.index.wordings[region.index];
  const names = new Set(searchTerms(`${file.path} ${region.qualifiedName}`));
  let asked = 0;
  let found = 0;
  for (const term of clues.title.keys()) {
    const rarity = Math.max(1, matcher.rarityOf(term));
    asked += rarity;
    if (names.has(term)) found += Math.max(rarity, CONVINCING_RARITY / 2);
    else if (wording?.code.has(term)) found += rarity;
    else if (wording?.prose.has(term)) found += rarity / 2;
  }
  // A long question has many words that no single region holds.
  const share = found / Math.max(CONVINCING_RARITY, Math.min(asked, 3 * CONVINCING_RARITY));
  return Math.min(1, 1.6 * share) ** 4;
}
