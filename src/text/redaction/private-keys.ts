import { eachMatch, type Span } from './span';

const BOUNDARY = /-----(BEGIN|END) ?(?:[A-Z\d]{2,12} ){0,2}PRIVATE KEY(?: BLOCK)?-----/g;
const LINE_BREAK = /\r?\n|(?:\\{1,4}r)?\\{1,4}n/;
const MAX_BLOCK_LENGTH = 20_000;
/** Base64 that ends a line, after any diff sign, line number, comment mark or opening quote. */
const BODY_LINE = /^((?:.{0,200}?[\s"'`→|:#>])??[+-]?)((?:[A-Za-z\d+/]|\\\/)+={0,2})[\s"'`,;+\\)…]{0,12}$/;
const FILLER_LINE = /^[\W\d]{0,40}$|\b(?:Proc-Type|DEK-Info|Version|Comment): /;
const LONG_BASE64 = /[A-Za-z\d+/]{40,}={0,2}/g;

/** The body of each private key, line by line. A block may have lost its start or its end. */
export function findPrivateKeys(text: string, spans: Span[]): void {
  if (!text.includes('PRIVATE KEY')) return;
  const boundaries: RegExpExecArray[] = [];
  eachMatch(text, BOUNDARY, (match) => boundaries.push(match));
  boundaries.forEach((boundary, i) => {
    const previous = boundaries[i - 1];
    const next = boundaries[i + 1];
    if (boundary[1] === 'BEGIN') {
      const start = boundary.index + boundary[0].length;
      const end = Math.min(next?.index ?? text.length, start + MAX_BLOCK_LENGTH);
      addBody(linesOf(text, start, end), spans);
    }
    if (boundary[1] === 'END') {
      const start = Math.max(
        previous ? previous.index + previous[0].length : 0,
        boundary.index - MAX_BLOCK_LENGTH,
      );
      addBody(linesOf(text, start, boundary.index).reverse(), spans);
    }
  });
}

interface Line {
  text: string;
  start: number;
}

function linesOf(text: string, from: number, to: number): Line[] {
  let start = from;
  return text
    .slice(from, to)
    .split(new RegExp(`(${LINE_BREAK.source})`))
    .map((piece) => ({ text: piece, start: (start += piece.length) - piece.length }))
    .filter((_, i) => i % 2 === 0);
}

/** Walks away from a boundary until the lines stop looking like a key. The first shares the boundary's line. */
function addBody(lines: Line[], spans: Span[]): void {
  const body: Span[] = [];
  let shortLines = 0;
  for (const [i, { text, start }] of lines.entries()) {
    const add = (offset: number, length: number): number =>
      body.push({ start: start + offset, end: start + offset + length, kind: 'private-key' });
    const [, prefix = '', base64 = ''] = (text.length <= 300 && BODY_LINE.exec(text)) || [];
    if (base64.length >= 40 || (base64.length >= 16 && /\d/.test(base64) && /[A-Z]/.test(base64))) {
      if (text.search(LONG_BASE64) >= 0 && text.search(LONG_BASE64) < prefix.length - 1) addRuns(text, add);
      add(prefix.length, base64.length);
    } else if (addRuns(text, add) || FILLER_LINE.test(text) || i === 0) {
      continue;
    } else if (base64 && !/[a-z]{2} /i.test(prefix) && shortLines++ < 2 && /=|\d|[a-z][A-Z]/.test(base64)) {
      add(prefix.length, base64.length);
    } else {
      break;
    }
  }
  if (body.some(({ start, end }) => end - start >= 16)) spans.push(...body);
}

/** For a key on one line, or a line with more around it than a prefix. */
function addRuns(line: string, add: (offset: number, length: number) => unknown): boolean {
  let found = false;
  eachMatch(line, LONG_BASE64, ({ index, 0: run }) => {
    if (!/[a-z]/.test(run) || !/[A-Z]/.test(run)) return;
    add(index, run.length);
    found = true;
  });
  return found;
}
