import { asciiJson, type Sections } from './sections';

const BLOCK_TERMS = 128;
const RECENT_TERMS = 50;

type Block = [firstTerm: string, offset: number];

/** A text as numbers: at each position, the index in `terms` of the term that stands there. */
export interface TermStream {
  terms: readonly string[];
  stream: Uint32Array;
}

/** Where each term stands in a shard's text. */
export class TermIndex {
  private blocks: Block[] | undefined;
  /** A query looks each of its terms up alone, and again beside its neighbours. */
  private readonly recent = new Map<string, Uint32Array>();

  constructor(private readonly sections: Sections) {}

  /** Where the terms stand side by side: the positions of the first, ascending. */
  positionsOf(phrase: readonly string[]): Uint32Array {
    let found = this.positionsOfTerm(phrase[0] ?? '');
    for (let i = 1; i < phrase.length && found.length > 0; i++)
      found = followedBy(found, this.positionsOfTerm(phrase[i] ?? ''), i);
    return found;
  }

  /** Each with the number of runs that have it. */
  termsStartingWith(prefix: string): [term: string, runs: number][] {
    const { first, terms } = this.termsAround(prefix, `${prefix}\uffff`);
    const runCounts = this.sections.numbers('runCounts', first, first + terms.length);
    const counted = terms.map((term, i): [string, number] => [term, runCounts[i] ?? 0]);
    return counted.filter(([term]) => term.startsWith(prefix));
  }

  /** The text that the index was made from. */
  toStream(): TermStream {
    const [starts, positions] = [this.sections.numbers('starts'), this.sections.numbers('positions')];
    const stream = new Uint32Array(positions.length);
    for (let term = 0, i = 0; i < positions.length; term++)
      for (const end = starts[term + 1] ?? 0; i < end; i++) stream[positions[i] ?? 0] = term;
    return { terms: this.sections.text('terms').split('\n'), stream };
  }

  private positionsOfTerm(term: string): Uint32Array {
    const positions = this.recent.get(term) ?? this.readPositions(term);
    if (this.recent.size >= RECENT_TERMS) this.recent.clear();
    this.recent.set(term, positions);
    return positions;
  }

  private readPositions(term: string): Uint32Array {
    const { first, terms } = this.termsAround(term, term);
    const index = terms.indexOf(term);
    if (index < 0) return new Uint32Array();
    const [start, end] = this.sections.numbers('starts', first + index, first + index + 2);
    return this.sections.numbers('positions', start, end);
  }

  /** The whole blocks that hold the terms from `low` to `high`, and the number of their first term. */
  private termsAround(low: string, high: string): { first: number; terms: string[] } {
    const blocks = (this.blocks ??= this.sections.json<Block[]>('blocks'));
    const [from, to] = [Math.max(0, blocksUpTo(blocks, low) - 1), blocksUpTo(blocks, high)];
    const lines = this.sections.text('terms', blocks[from]?.[1], blocks[to]?.[1]).split('\n');
    return { first: from * BLOCK_TERMS, terms: lines.slice(0, -1) };
  }
}

/** The sections behind a `TermIndex`. `runEnds` has the position after each run. */
export function invert(
  { terms, stream }: TermStream,
  runEnds: readonly number[],
): Record<'terms' | 'blocks', string> & Record<'runCounts' | 'starts' | 'positions', Uint32Array> {
  const order = terms.map((_, id) => id).sort((a, b) => ((terms[a] ?? '') < (terms[b] ?? '') ? -1 : 1));
  const counts = new Uint32Array(terms.length);
  for (let position = 0; position < stream.length; position++) increment(counts, stream[position] ?? 0);

  const [starts, next] = [new Uint32Array(terms.length + 1), new Uint32Array(terms.length)];
  order.forEach((id, rank) => (starts[rank + 1] = (next[id] = starts[rank] ?? 0) + (counts[id] ?? 0)));

  const positions = new Uint32Array(stream.length);
  const [runs, lastRun] = [new Uint32Array(terms.length), new Int32Array(terms.length).fill(-1)];
  for (let run = 0, position = 0; run < runEnds.length; run++) {
    for (const end = runEnds[run] ?? 0; position < end; position++) {
      const id = stream[position] ?? 0;
      positions[increment(next, id)] = position;
      if (lastRun[id] !== run) increment(runs, id);
      lastRun[id] = run;
    }
  }
  return {
    ...inBlocks(order.map((id) => terms[id] ?? '')),
    runCounts: Uint32Array.from(order, (id) => runs[id] ?? 0),
    starts,
    positions,
  };
}

function inBlocks(sorted: string[]): { terms: string; blocks: string } {
  const blocks: Block[] = [];
  let terms = '';
  for (let first = 0, offset = 0; first < sorted.length; first += BLOCK_TERMS) {
    const lines = `${sorted.slice(first, first + BLOCK_TERMS).join('\n')}\n`;
    blocks.push([sorted[first] ?? '', offset]);
    terms += lines;
    offset += Buffer.byteLength(lines);
  }
  return { terms, blocks: asciiJson(blocks) };
}

/** Returns the former value. */
function increment(numbers: Uint32Array, index: number): number {
  const value = numbers[index] ?? 0;
  numbers[index] = value + 1;
  return value;
}

/** How many blocks start at or before `term`. */
function blocksUpTo(blocks: Block[], term: string): number {
  let [low, high] = [0, blocks.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((blocks[middle]?.[0] ?? '') <= term) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Those of `positions` that have one of `others` at `distance` after them. */
function followedBy(positions: Uint32Array, others: Uint32Array, distance: number): Uint32Array {
  const kept = new Uint32Array(Math.min(positions.length, others.length));
  let size = 0;
  for (let i = 0, j = 0; i < positions.length && j < others.length;) {
    const gap = (others[j] ?? 0) - (positions[i] ?? 0);
    if (gap === distance) kept[size++] = positions[i] ?? 0;
    if (gap < distance) j++;
    else i++;
  }
  return kept.subarray(0, size);
}
