import type { Field, SearchIndex } from '../structure/search-index';
import type { SourceFile } from '../structure/source-file';
import type { Weights } from './clues';

/** A score from 0 to 1 by the index of a file and of a region in it. */
export type Scores = (file: number, region: number) => number;

const SATURATION = 1.2;
const LENGTH_PENALTY = 0.6;
const TYPICAL_TERM_COUNT = 80;

/** Scores regions against weighted terms. The best match gets 1, unless it is below the `poor` score given. */
export class WordMatcher {
  private readonly regionCount: number;
  private readonly rarities = new Map<string, number>();

  /** `corpus` are the files that say what is rare and what a good match is. */
  constructor(
    private readonly files: SourceFile[],
    private readonly corpus: SourceFile[],
  ) {
    this.regionCount = corpus.reduce((sum, { regions }) => sum + regions.length, 0);
  }

  rarityOf(term: string): number {
    let rarity = this.rarities.get(term);
    if (rarity === undefined) {
      const holders = Math.max(this.holdersOf('code', term), this.holdersOf('prose', term));
      rarity = Math.log((this.regionCount + 10) / (holders + 1));
      this.rarities.set(term, rarity);
    }
    return rarity;
  }

  /** BM25. */
  inText(field: 'code' | 'prose', weights: Weights, poor: number): Scores {
    return this.score(field, weights, poor, (term, count, { wordings }, region) => {
      const length = (field === 'code' ? wordings[region]?.codeLength : wordings[region]?.proseLength) ?? 0;
      const damping = SATURATION * (1 - LENGTH_PENALTY + (LENGTH_PENALTY * length) / TYPICAL_TERM_COUNT);
      return (this.rarityOf(term) * count) / (count + damping);
    });
  }

  inName(weights: Weights, poor: number): Scores {
    return this.score(
      'name',
      weights,
      poor,
      (term, _, { nameTerms }, region) => this.rarityOf(term) / Math.sqrt(nameTerms[region]?.length ?? 1),
    );
  }

  inStrings(phrases: Weights, poor: number): Scores {
    return this.score(
      'strings',
      phrases,
      poor,
      (phrase) => (phrase.includes(' ') ? 1 : 0.3) / Math.max(1, this.holdersOf('strings', phrase)),
    );
  }

  private holdersOf(field: Field, key: string): number {
    return this.corpus.reduce((sum, { index }) => sum + index.holdersOf(field, key), 0);
  }

  private score(
    field: Field,
    weights: Weights,
    poor: number,
    worth: (key: string, count: number, index: SearchIndex, region: number) => number,
  ): Scores {
    let best = poor;
    const byFile = this.files.map((file) => {
      const { index, regions } = file;
      const scores = new Float64Array(regions.length);
      weights.forEach((weight, key) => {
        const list = index.postings[field].get(key);
        for (let i = 0; list && i < list.length; i += 2) {
          const region = list[i] ?? 0;
          scores[region] = (scores[region] ?? 0) + weight * worth(key, list[i + 1] ?? 0, index, region);
        }
      });
      if (this.corpus.includes(file)) for (const score of scores) best = Math.max(best, score);
      return scores;
    });
    return (file, region) => Math.min(1, (byFile[file]?.[region] ?? 0) / best);
  }
}
