/** More than twice the largest vocabulary, so that probes stay short. */
const SLOTS = 2 ** 19;
const NONE = 2 ** 31 - 1;

/**
 * A byte-pair encoding's tokens, for counting only. The tiktoken package takes a third of a second to build its
 * tables, which every fresh process would pay; the tests hold these counts to its.
 */
export class Vocabulary {
  /** By the hash of a token: its offset in `tokens`, or 0. Offsets grow with rank, so they serve as ranks. */
  private readonly slots = new Int32Array(SLOTS);
  private readonly encoder = new TextEncoder();
  private bytes = new Uint8Array(256);

  /** `tokens` holds each token in order of rank, as one byte of length and then its own bytes. */
  constructor(private readonly tokens: Uint8Array) {
    for (let start = 1; start < tokens.length;) {
      const end = start + (tokens[start - 1] ?? 0);
      let slot = slotOf(tokens, start, end);
      while (this.slots[slot] !== 0) slot = (slot + 1) % SLOTS;
      this.slots[slot] = start;
      start = end + 1;
    }
  }

  /** The tokens of one word, as the encoding's pattern cuts words. */
  count(word: string): number {
    if (this.bytes.length < 3 * word.length) this.bytes = new Uint8Array(3 * word.length);
    const { written } = this.encoder.encodeInto(word, this.bytes);
    return this.rankOf(0, written) === NONE ? this.countByMerging(written) : 1;
  }

  /** Starts from single bytes, and keeps joining the leftmost pair of the lowest rank. */
  private countByMerging(length: number): number {
    const starts = Array.from({ length: length + 1 }, (_, i) => i);
    const rankOfPair = (part: number): number => {
      const end = starts[part + 2];
      return end === undefined ? NONE : this.rankOf(starts[part] ?? 0, end);
    };
    const ranks = starts.map((_, part) => rankOfPair(part));
    for (;;) {
      let best = 0;
      for (let part = 1; part < ranks.length; part++)
        if ((ranks[part] ?? NONE) < (ranks[best] ?? NONE)) best = part;
      if (ranks[best] === NONE) return starts.length - 1;
      starts.splice(best + 1, 1);
      ranks.splice(best + 1, 1);
      ranks[best] = rankOfPair(best);
      if (best > 0) ranks[best - 1] = rankOfPair(best - 1);
    }
  }

  private rankOf(start: number, end: number): number {
    const { bytes, slots, tokens } = this;
    const length = end - start;
    for (let slot = slotOf(bytes, start, end); ; slot = (slot + 1) % SLOTS) {
      const offset = slots[slot] ?? 0;
      if (offset === 0) return NONE;
      if (tokens[offset - 1] !== length) continue;
      let same = 0;
      while (same < length && tokens[offset + same] === bytes[start + same]) same++;
      if (same === length) return offset;
    }
  }
}

/** FNV-1a. */
function slotOf(bytes: Uint8Array, start: number, end: number): number {
  let hash = 0x811c9dc5 | 0;
  for (let i = start; i < end; i++) hash = Math.imul(hash ^ (bytes[i] ?? 0), 0x01000193);
  return (hash ^ (hash >>> 15)) & (SLOTS - 1);
}
