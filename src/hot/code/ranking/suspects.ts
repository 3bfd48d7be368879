import type { Anchor, Role } from '../anchors';
import type { FileChooser } from '../priming/choose-files';
import { isSidePath, isTestPath, familyOf } from '../priming/path-names';
import type { Region } from '../structure/region';
import type { SourceFile } from '../structure/source-file';
import type { Activation } from './activation';
import type { Place } from './call-graph';
import type { Clues } from './clues';
import { SIGNAL_WEIGHTS, type Signal, type Signals } from './signals';
import type { WordMatcher } from './word-match';

export interface Suspect extends Place {
  signals: Signals;
  score: number;
  /** Its share of the belief that some region holds the fault or the answer. */
  probability: number;
}

export interface Findings {
  files: SourceFile[];
  anchors: Anchor[];
  clues: Clues;
  chooser: FileChooser;
  activation: Activation;
  matcher: WordMatcher;
}

const SIGNALS = Object.keys(SIGNAL_WEIGHTS) as Signal[];
/** The score of "none of these", which takes the belief when nothing matches well. */
const NOTHING_SCORE = 5;

/** Every region with any tie to the clues, the likeliest first. */
export function rankSuspects({ files, anchors, clues, chooser, activation, matcher }: Findings): Suspect[] {
  const isMain = files.map(
    ({ path }) => !isTestPath(path) && !isSidePath(path) && familyOf(path) !== undefined,
  );
  /** Relative to the best match, unless even that one is poor. */
  const scaled = (scores: Float64Array[], poor: number): ((file: number, region: number) => number) => {
    const best = scores.reduce(
      (top, list, i) => (isMain[i] ? list.reduce((a, b) => Math.max(a, b), top) : top),
      poor,
    );
    return (file, region) => Math.min(1, (scores[file]?.[region] ?? 0) / best);
  };
  const titleInText = scaled(matcher.inText(clues.title), 3);
  const titleInName = scaled(matcher.inName(clues.title), 3);
  const codeInText = scaled(matcher.inText(clues.code), 3);
  const codeInName = scaled(matcher.inName(clues.code), 2);
  const errorInText = scaled(matcher.inText(clues.error), 6);
  const phrase = scaled(matcher.inStrings(clues.phrases), 2);
  const frames = strengthsOf(anchors, ['frame', 'diagnostic']);
  const edits = strengthsOf(anchors, ['edit', 'change']);
  const definitions = strengthsOf(anchors, ['definition']);
  const tests = strengthsOf(anchors, ['test']);

  const suspects: Suspect[] = [];
  files.forEach((file, f) => {
    const ties = chooser.tiesOf(file.path);
    for (const region of file.regions) {
      if (tests.has(region) || region.kind === 'suite') continue;
      const r = region.index;
      const signals: Signals = {
        frame: Math.sqrt(frames.get(region) ?? 0),
        edited: edits.get(region) ?? 0,
        direct: Math.max(activation.direct.get(region) ?? 0, 0.7 * (definitions.get(region) ?? 0)),
        reach: activation.reach.get(region) ?? 0,
        flow: Math.min(1, Math.log1p(100 * (activation.flow.get(region) ?? 0)) / 4),
        owner: activation.owners.get(region.owner ?? '') ?? 0,
        mentioned: region.kind === 'test' ? 0 : (clues.names.get(region.name) ?? 0),
        titleInText: titleInText(f, r),
        titleInName: titleInName(f, r),
        codeInText: codeInText(f, r),
        codeInName: codeInName(f, r),
        errorInText: errorInText(f, r),
        phrase: phrase(f, r),
        namesake: ties.namesake,
        imported: ties.imported,
        coChange: ties.coChange,
        pathWords: ties.pathWords,
        fileWords: ties.fileWords,
        open: ties.open,
        size: Math.log(Math.min(100, 1 + file.codeLinesOf(region).length)) / Math.log(100),
        notFunction: Number(region.kind !== 'function'),
        sideFile: Number(!isMain[f]),
      };
      let score = 0;
      for (const signal of SIGNALS) score += SIGNAL_WEIGHTS[signal] * signals[signal];
      suspects.push({ file, region, signals, score, probability: 0 });
    }
  });
  const total = suspects.reduce((sum, { score }) => sum + Math.exp(score), Math.exp(NOTHING_SCORE));
  for (const suspect of suspects) suspect.probability = Math.exp(suspect.score) / total;
  return suspects.sort((a, b) => b.score - a.score);
}

function strengthsOf(anchors: Anchor[], roles: Role[]): Map<Region, number> {
  const strengths = new Map<Region, number>();
  for (const { role, region, strength } of anchors) {
    if (roles.includes(role)) strengths.set(region, Math.max(strength, strengths.get(region) ?? 0));
  }
  return strengths;
}
