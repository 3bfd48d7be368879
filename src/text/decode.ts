import { isAscii } from 'node:buffer';

export type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be';

const SAMPLE_BYTES = 8192;

/** The encoding that a file's first bytes suggest, or undefined when they are not text. */
export function detectEncoding(bytes: Uint8Array): Encoding | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'utf-16be';
  const sample = bytes.subarray(0, SAMPLE_BYTES);
  let evenZeros = 0;
  let oddZeros = 0;
  let controls = 0;
  sample.forEach((byte, i) => {
    if (byte === 0 && i % 2 === 0) evenZeros++;
    else if (byte === 0) oddZeros++;
    else if (byte < 7 || (byte > 15 && byte < 26)) controls++;
  });
  // Logs hold the odd stray control byte; binary files are full of them.
  const tolerated = sample.length / 50;
  if (evenZeros + oddZeros + controls <= tolerated) return 'utf-8';
  if (oddZeros > sample.length / 4 && evenZeros + controls <= tolerated) return 'utf-16le';
  if (evenZeros > sample.length / 4 && oddZeros + controls <= tolerated) return 'utf-16be';
  return undefined;
}

/** Text without its BOM, or undefined for binary data. Legacy 8-bit text is read as Windows-1252. */
export function decodeText(bytes: Uint8Array): string | undefined {
  const encoding = detectEncoding(bytes);
  if (!encoding) return undefined;
  if (encoding === 'utf-8' && isAscii(bytes))
    return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString('latin1');
  const text = new TextDecoder(encoding).decode(bytes);
  const isLegacy = encoding === 'utf-8' && text.includes('\ufffd') && !/[^\x00-\x7f\ufffd]/.test(text);
  // Decoding as a stream avoids a fast path in some Node versions that reads it as Latin-1.
  return isLegacy ? new TextDecoder('windows-1252').decode(bytes, { stream: true }) : text;
}

export function normalizeNewlines(text: string): string {
  return text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
}
