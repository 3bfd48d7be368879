import { PRIORITY, type Item, type Rung } from '../../base/item';
import { formatRange, type LineRange } from '../../text/lines';
import type { Place } from './ranking/call-graph';
import { rungsOf, toRanges, type Emphasis, type LineWorth } from './rungs';
import { ancestorsOf, lengthOf, linesIn, type Region } from './structure/region';
import type { SourceFile } from './structure/source-file';

/** One reason to show a region. */
export interface Offer extends Place, Emphasis {
  /** 1 is the code at the cursor, and 2 the likely cause of a failure. */
  relevance: number;
  reason: string;

  time?: number;
}

const MAX_OUTLINE_LINES = 30;
const MAX_TITLE_LENGTH = 80;

/** One item per region. Where there are several reasons, their worth adds up and the strongest is named. */
export function itemsOf(offers: Offer[]): Item[] {
  const byRegion = new Map<Region, Offer[]>();
  for (const offer of offers.toSorted((a, b) => b.relevance - a.relevance)) {
    byRegion.set(offer.region, [...(byRegion.get(offer.region) ?? []), offer]);
  }
  return [...byRegion.values()].flatMap(([lead, ...others]) => (lead ? [regionItem(lead, others)] : []));
}

function regionItem(lead: Offer, others: Offer[]): Item {
  const { file, region, reason, outlineValue } = lead;
  const all = [lead, ...others];
  const code = file.codeLinesOf(region);
  const scales = all.map(
    ({ worthOf, relevance }) => relevance / (code.reduce((sum, at) => sum + worthOf(at), 0) || 1),
  );
  const worthOf: LineWorth = (at) =>
    all.reduce((sum, offer, i) => sum + offer.worthOf(at) * (scales[i] ?? 0), 0);
  const kept = all.flatMap((offer) => offer.kept ?? []);
  const keptValue =
    all.reduce((sum, offer) => sum + offer.relevance * (offer.keptValue ?? 0), 0) /
    all.reduce((sum, offer) => sum + offer.relevance, 0);
  const times = all.map(({ time }) => time ?? Infinity);
  const total = Math.min(
    PRIORITY.high,
    lead.relevance + others.reduce((sum, { relevance }) => sum + relevance / 2, 0),
  );
  const priority = total > PRIORITY.medium ? PRIORITY.high : PRIORITY.medium;
  return {
    ...fileItem(file, reason, total / priority),
    priority,
    id: `file:${file.path}#${region.qualifiedName}`,
    label: `${file.path} ${region.qualifiedName.slice(-MAX_TITLE_LENGTH)}`,
    time: lead.time === undefined ? undefined : Math.max(...times.filter(Number.isFinite)),
    rungs: rungsOf(file, region, { worthOf, kept, keptValue, outlineValue }),
    location: { path: file.path, line: lead.kept?.[0] ?? region.signature[0] },
  };
}

/** A file as a list of its signatures, those around `line` first. */
export function outlineItem(file: SourceFile, reason: string, relevance: number, line = 1): Item {
  const outline = outlineOf(file, line);
  const rungs: Rung[] = outline.length > 0 ? [{ level: 'outline', value: 1, ranges: outline }] : [];
  return {
    ...fileItem(file, reason, relevance),
    rungs: [...rungs, { level: 'reference', value: 0.2, ranges: [] }],
  };
}

/** Lines that the user chose, or a whole file: all of them, ever shorter beginnings, their signatures, their name. */
export function rangeItem(
  file: SourceFile,
  lines: LineRange | undefined,
  reason: string,
  relevance: number,
): Item {
  const count = file.document.lines.length;
  const start = Math.min(Math.max(1, lines?.[0] ?? 1), count);
  const range: LineRange = [start, Math.max(start, Math.min(lines?.[1] ?? count, count))];
  const region = file.regionAt(start);
  const headers = (region ? [region, ...ancestorsOf(region)] : [])
    .filter(({ kind, signature, lines }) => kind !== 'block' && signature[0] < start && lines[1] >= start)
    .map(({ signature }): LineRange => [signature[0], signature[0]]);
  const rungs: Rung[] = [{ level: 'full', value: 1, ranges: [...headers.reverse(), range] }];
  const outline = outlineOf(file, start, range);
  for (let length = Math.min(lengthOf(range) >> 1, 1024); length >= 8; length >>= 1) {
    const ranges = toRanges(
      file,
      [...headers, ...outline, [start, start + length - 1] as LineRange].flatMap(linesIn),
    );
    rungs.push({ level: 'excerpt', value: 0.3 + (0.6 * length) / lengthOf(range), ranges });
  }
  if (outline.length > 0 && lengthOf(range) > 8)
    rungs.push({ level: 'outline', value: 0.25, ranges: outline });
  const item = fileItem(file, reason, relevance);
  const suffix = lines ? `:${formatRange(range)}` : '';
  return {
    ...item,
    id: item.id + suffix,
    label: item.label + suffix,
    rungs: [...rungs, { level: 'reference', value: 0.02, ranges: [] }],
    location: { path: file.path, line: start },
  };
}

export function fileItem(
  { document }: Pick<SourceFile, 'document'>,
  reason: string,
  relevance: number,
): Item {
  const id = `file:${document.path}`;
  return {
    id,
    tier: 'hot',
    kind: 'code',
    label: document.path,
    subject: id,
    reason,
    priority: PRIORITY.medium,
    relevance,
    rungs: [{ level: 'reference', value: 1, ranges: [] }],
    document,
    location: { path: document.path, line: 1 },
  };
}

function outlineOf(file: SourceFile, near: number, [first, last]: LineRange = [1, Infinity]): LineRange[] {
  const depthOf = (region: Region): number => ancestorsOf(region).length + Number(region.kind === 'variable');
  const lines = file.regions
    .filter(
      ({ kind, signature, parent }) =>
        kind !== 'block' && parent?.kind !== 'function' && signature[0] >= first && signature[0] <= last,
    )
    .map((region) => ({ line: region.signature[0], depth: depthOf(region) }))
    .sort((a, b) => a.depth - b.depth || Math.abs(a.line - near) - Math.abs(b.line - near))
    .slice(0, MAX_OUTLINE_LINES)
    .map(({ line }) => line);
  return lines.sort((a, b) => a - b).map((line) => [line, line]);
}
