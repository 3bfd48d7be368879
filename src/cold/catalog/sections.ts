import { Pages } from './pages';

/** What a shard holds. A position counts the terms of all its runs, field after field. */
const SECTIONS = [
  /** JSON: the essentials of the entries. */
  'entries',
  /** Text: the JSON of each entry's details, end to end. */
  'details',
  /** JSON: for each entry, its files. */
  'paths',
  /** JSON: for each entry, its anchors. */
  'anchors',
  /** Numbers: for each field of each run, the position after its last term. */
  'fieldEnds',
  /** Numbers: for each run, how many terms it has. */
  'rowLengths',
  /** Text: the distinct terms, sorted, one to a line. */
  'terms',
  /** JSON: for each block of terms, the first and its offset in `terms`. */
  'blocks',
  /** Numbers: for each term, how many runs have it. */
  'runCounts',
  /** Numbers: for each term, where its list starts in `positions`, and then where the last one ends. */
  'starts',
  /** Numbers: for each term, the positions at which it stands, ascending. */
  'positions',
] as const;
type Section = (typeof SECTIONS)[number];

const NUMBER = Uint32Array.BYTES_PER_ELEMENT;
const aligned = (length: number): number => Math.ceil(length / NUMBER) * NUMBER;

/** The parts of a shard's file, which starts with their lengths. */
export class Sections {
  private readonly places = {} as Record<Section, { offset: number; length: number }>;

  constructor(readonly pages: Pages) {
    let offset = SECTIONS.length * NUMBER;
    const lengths = asNumbers(pages.read(0, offset));
    SECTIONS.forEach((name, i) => {
      const length = lengths[i] ?? 0;
      this.places[name] = { offset, length };
      offset += aligned(length);
    });
  }

  static create(contents: Record<Section, string | Uint32Array>): Sections {
    const parts = SECTIONS.map((name) => asBytes(contents[name]));
    parts.unshift(asBytes(Uint32Array.from(parts, ({ length }) => length)));
    const total = parts.reduce((sum, { length }) => sum + aligned(length), 0);
    return new Sections(
      Pages.create(total, (content) => {
        let offset = 0;
        for (const part of parts) offset += aligned(part.copy(content, offset));
      }),
    );
  }

  bytes(name: Section, start = 0, end: number = this.places[name].length): Buffer {
    return this.pages.read(this.places[name].offset + start, end - start);
  }

  /** `start` and `end` count bytes. */
  text(name: Section, start?: number, end?: number): string {
    return this.bytes(name, start, end).toString();
  }

  json<T>(name: Section): T {
    return JSON.parse(this.text(name)) as T;
  }

  /** `start` and `end` count numbers. */
  numbers(name: Section, start = 0, end: number = this.places[name].length / NUMBER): Uint32Array {
    return asNumbers(this.bytes(name, start * NUMBER, end * NUMBER));
  }
}

/** Stored JSON is ASCII, which is several times quicker to decode and parse than text with one wider character. */
export function asciiJson(value: unknown): string {
  return JSON.stringify(value).replace(
    /[\u0080-\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

function asBytes(content: string | Uint32Array): Buffer {
  if (typeof content === 'string') return Buffer.from(content);
  return Buffer.from(content.buffer, content.byteOffset, content.byteLength);
}

function asNumbers({ buffer, byteOffset, length }: Buffer): Uint32Array {
  return new Uint32Array(buffer, byteOffset, length / NUMBER);
}
