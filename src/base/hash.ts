import { createHash } from 'node:crypto';

/** A stable lower-case hexadecimal digest, safe as a file name. */
export function digest(text: string, length = 16): string {
  return createHash('sha256').update(text).digest('hex').slice(0, length);
}
