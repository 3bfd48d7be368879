/** The start of a long text. It ends at a line or word, so that no secret is left too short to recognise. */
export function clip(text: string, maxLength: number): string {
  if (text.length <= maxLength) return text;
  let end = text.lastIndexOf('\n', maxLength);
  if (end < maxLength / 2) end = Math.max(end, text.lastIndexOf(' ', maxLength), 0);
  const key = text.lastIndexOf('-----BEGIN', end);
  if (key >= 0 && !text.slice(key, end).includes('-----END')) end = key;
  return `${detached(text.slice(0, end))}\n… [${text.length - end} more characters]`;
}

/** A copy that does not keep the string that it was sliced from in memory. */
export function detached(text: string): string {
  return Buffer.from(text).toString();
}
