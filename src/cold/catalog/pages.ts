import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { crc32 } from 'node:zlib';

const PAGE = 4096;
const SUM = Uint32Array.BYTES_PER_ELEMENT;
/** A smaller file is read at once. Those are also the ones that other processes keep replacing. */
const LARGEST_HELD = 256 * 1024;

/** The file is gone, or is not what was written. */
export class LostPagesError extends Error {
  constructor(path: string, cause?: unknown) {
    super(`${path}: this part of the search index keeps being lost or damaged.`, { cause });
  }
}

/**
 * Bytes that are read a page at a time, so that a search costs what it touches. The file holds the pages and then
 * a checksum of each. It stays closed between reads, so any process can delete it.
 */
export class Pages {
  isLost = false;
  /** Of the whole content. */
  readonly checksum: string;
  /** In bytes, a whole number of pages. */
  readonly length: number;
  private readonly sums: Uint32Array;

  private constructor(
    size: number,
    private path: string,
    private held: Buffer | undefined,
  ) {
    const count = Math.floor(size / (PAGE + SUM));
    this.length = count * PAGE;
    const sums = this.readUnchecked(this.length, count * SUM);
    this.sums = new Uint32Array(sums.buffer, sums.byteOffset, count);
    this.checksum = `${crc32(sums).toString(16)}${size.toString(16)}`;
  }

  static open(path: string): Pages {
    const { size } = statSync(path);
    return new Pages(size, path, size <= LARGEST_HELD ? readRange(path, 0, size) : undefined);
  }

  /** `fill` gets at least `length` zeros to write over. */
  static create(length: number, fill: (content: Buffer) => void): Pages {
    const count = Math.ceil(length / PAGE);
    const bytes = Buffer.from(new ArrayBuffer(count * (PAGE + SUM)));
    fill(bytes.subarray(0, count * PAGE));
    const sums = new Uint32Array(bytes.buffer, count * PAGE, count);
    for (let page = 0; page < count; page++)
      sums[page] = crc32(bytes.subarray(page * PAGE, (page + 1) * PAGE));
    return new Pages(bytes.length, '', bytes);
  }

  /** Has `write` put created pages at `path`, from where they are read from then on. */
  moveTo(path: string, write: (path: string, bytes: Buffer) => void): void {
    if (!this.held) return;
    write(path, this.held);
    this.path = path;
    if (this.held.length > LARGEST_HELD) this.held = undefined;
  }

  /** The result is aligned as `offset` is. */
  read(offset: number, length: number): Buffer {
    const [first, end] = [Math.floor(offset / PAGE), Math.ceil((offset + length) / PAGE)];
    const bytes = this.readUnchecked(first * PAGE, (end - first) * PAGE);
    for (let page = first, at = 0; page < end; page++, at += PAGE)
      if (crc32(bytes.subarray(at, at + PAGE)) !== this.sums[page]) throw this.lost();
    return bytes.subarray(offset - first * PAGE, offset - first * PAGE + length);
  }

  private readUnchecked(offset: number, length: number): Buffer {
    try {
      return this.held?.subarray(offset, offset + length) ?? readRange(this.path, offset, length);
    } catch (error) {
      throw this.lost(error);
    }
  }

  private lost(cause?: unknown): LostPagesError {
    this.isLost = true;
    return new LostPagesError(this.path, cause);
  }
}

function readRange(path: string, offset: number, length: number): Buffer {
  const file = openSync(path, 'r');
  try {
    const bytes = Buffer.allocUnsafeSlow(length);
    for (let done = 0; done < length;) {
      const count = readSync(file, bytes, done, length - done, offset + done);
      if (count === 0) throw new RangeError(`${path} ends early.`);
      done += count;
    }
    return bytes;
  } finally {
    closeSync(file);
  }
}
