/** A fenced block that no line of `text` can close. */
export function fenced(text: string, language = ''): string {
  const fence = '`'.repeat(Math.max(3, longestBacktickRun(text) + 1));
  return `${fence}${language.replace(/[^\w+#-]/g, '')}\n${text}\n${fence}`;
}

/** Captured text on one line, so that it cannot start a heading, list or fence of its own. */
export function oneLine(text: string, maxLength = 200): string {
  const line = text.replace(/(?! [!-~])[\s\x00-\x1f\x7f-\x9f]+/g, ' ').trim();
  return line.length > maxLength ? `${line.slice(0, maxLength - 1).replace(/[\ud800-\udbff]$/, '')}…` : line;
}

/** An inline code span that `text` cannot close. */
export function inlineCode(text: string, maxLength = 200): string {
  const line = oneLine(text, maxLength) || ' ';
  const ticks = '`'.repeat(longestBacktickRun(line) + 1);
  return ticks.length > 1 ? `${ticks} ${line} ${ticks}` : `\`${line}\``;
}

/** A path or name as it stands when it is plain, else in a code span. */
export function plainName(name: string): string {
  return /^[\p{L}\p{N}_./@][\p{L}\p{N}_./@:#+ -]*$/u.test(name) ? name : inlineCode(name, 400);
}

function longestBacktickRun(text: string): number {
  let longest = 0;
  for (const [run] of text.matchAll(/`+/g)) longest = Math.max(longest, run.length);
  return longest;
}
