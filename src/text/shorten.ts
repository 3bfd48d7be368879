import { clipLine, MAX_LINE_LENGTH } from './lines';

/** Cuts encoded data and padding, which would stall the tokenizer, but not long lines of prose. */
export function elideLongRuns(text: string): string {
  if (text.length <= MAX_LINE_LENGTH) return text;
  return text.replace(/[^\s。，、]+|[。，、]+|\s+/g, (run) => clipLine(run));
}

/** At most `length` characters from the start, ending with a line or a word where one is near. */
export function leadingText(text: string, length: number): string {
  if (text.length <= length) return text;
  const start = text.slice(0, length + 1);
  const end =
    [start.lastIndexOf('\n'), start.lastIndexOf(' ')].find((index) => index > length * 0.6) ?? length;
  return start
    .slice(0, end)
    .replace(/[\ud800-\udbff]$/, '')
    .trimEnd();
}
