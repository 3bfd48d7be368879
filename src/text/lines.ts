/** First and last line, counted from 1, both included. */
export type LineRange = [start: number, end: number];

/** Sorted, with ranges that overlap or touch joined. */
export function mergeRanges(ranges: readonly LineRange[]): LineRange[] {
  const merged: LineRange[] = [];
  for (const [start, end] of ranges.toSorted((a, b) => a[0] - b[0])) {
    const last = merged.at(-1);
    if (last && start <= last[1] + 1) last[1] = Math.max(last[1], end);
    else merged.push([start, end]);
  }
  return merged;
}

export function formatRange([start, end]: LineRange): string {
  return start === end ? `${start}` : `${start}-${end}`;
}

export const MAX_LINE_LENGTH = 400;

/** Cuts a minified or encoded line, which would cost many tokens and stall the tokenizer, and says so. */
export function clipLine(line: string, maxLength = MAX_LINE_LENGTH): string {
  if (line.length <= maxLength) return line;
  const kept = line.slice(0, maxLength).replace(/[\ud800-\udbff]$/, '');
  return `${kept}… [${line.length - kept.length} more characters]`;
}

/** A source line as a tool quotes it, less its marker, line number and indentation. */
export function withoutGutter(line: string): string {
  return line.replace(/^[\s>]*(?:\d+ ?[|│])?/, '').trim();
}
