import type { Postings, SearchIndex, SourceFile } from '../structure/source-file';
import type { Weights } from './clues';

const SATURATION = 1.2;
const LENGTH_PENALTY = 0.6;
const TYPICAL_TERM_COUNT = 80;

/** Scores the regions of some files against weighted terms. Each result is by file, then by region index. */
export class WordMatcher {
  private readonly regionCount: number;
  private readonly rarities = new Map<string, number>();

  constructor(private readonly files: SourceFile[]) {
    this.regionCount = files.reduce((sum, { regions }) => sum + regions.length, 0);
  }

  /** The inverse of how many regions hold a term. */
  rarityOf(term: string): number {
    let rarity = this.rarities.get(term);
    if (rarity === undefined) {
      const holders = this.files.reduce(
        (sum, { index }) => sum + (index.terms.get(term)?.length ?? 0) / 2,
        0,
      );
      rarity = Math.log((this.regionCount + 10) / (holders + 1));
      this.rarities.set(term, rarity);
    }
    return rarity;
  }

  /** BM25 over a region's text. */
  inText(weights: Weights): Float64Array[] {
    return this.score(weights, 'terms', (term, count, { termCounts }, region) => {
      const length = (termCounts[region] ?? 0) / TYPICAL_TERM_COUNT;
      return (
        (this.rarityOf(term) * count) / (count + SATURATION * (1 - LENGTH_PENALTY + LENGTH_PENALTY * length))
      );
    });
  }

  inName(weights: Weights): Float64Array[] {
    return this.score(
      weights,
      'nameTerms',
      (term, _, { nameTermCounts }, region) => this.rarityOf(term) / Math.sqrt(nameTermCounts[region] ?? 1),
    );
  }

  inStrings(phrases: Weights): Float64Array[] {
    const holdersOf = (postings: Postings, phrase: string): number => (postings.get(phrase)?.length ?? 0) / 2;
    return this.score(
      phrases,
      'phrases',
      (phrase) => 1 / this.files.reduce((sum, { index }) => sum + holdersOf(index.phrases, phrase), 0),
    );
  }

  private score(
    weights: Weights,
    field: 'terms' | 'nameTerms' | 'phrases',
    worth: (key: string, count: number, index: SearchIndex, region: number) => number,
  ): Float64Array[] {
    return this.files.map(({ index, regions }) => {
      const scores = new Float64Array(regions.length);
      for (const [key, weight] of weights) {
        const list = index[field].get(key);
        for (let i = 0; list && i < list.length; i += 2) {
          const region = list[i] ?? 0;
          scores[region] = (scores[region] ?? 0) + weight * worth(key, list[i + 1] ?? 0, index, region);
        }
      }
      return scores;
    });
  }
}
