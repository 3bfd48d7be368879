import type { Choice } from '../attention/habituation';
import { byWeight, type Candidate, type Signals } from '../attention/weights';
import { groupBy } from '../base/group-by';
import type { ItemKind, Level, Metadata, Mode, Pin, Skipped, Tier } from '../base/item';
import type { LineRange } from '../text/lines';
import type { Finding } from '../text/redaction';
import type { Fitted } from './fitting';
import { isVerbatim, needsSpotlight, type Packing } from './packing';

/** One candidate and what became of it. */
export interface ReceiptItem {
  id: string;
  tier: Tier;
  kind: ItemKind;
  label: string;
  /** Items of one file share a subject. */
  subject: string;
  level: Level | 'omitted';
  zone: 'spotlight' | 'periphery' | 'left-out';
  weight: number;
  signals: Signals;
  /** Its share of its tier's tokens. Lines that two items share count for the first. */
  tokens: number;
  /** Why it was a candidate. */
  reason: string;
  /** Why it was left out. */
  cut?: string;
  handle?: string;
  pinned: boolean;
  muted: boolean;
  /** What to pass to `pin` or `unpin` for this item. */
  pin: Pin;
  location?: { path: string; line: number };
  /** The lines that went in. */
  lines?: LineRange[];
  redactions?: Finding[];
  origin?: string;
  metadata?: Metadata;
}

/** An assembled context and the record of how it was chosen. */
export interface Receipt {
  text: string;
  tokens: number;
  budget: number;
  tokenizer: string;
  mode: Mode;
  /** Where hot context came from: an editor window, a given snapshot, or git alone. */
  source: 'window' | 'snapshot' | 'git';
  /** Heaviest first. */
  items: ReceiptItem[];
  /** Each tier's part of `text`. */
  tiers: Record<Tier, { text: string; tokens: number }>;
  /** What never became a candidate, such as an excluded file. */
  skipped: Skipped[];
  /** Problems that the user should know of, such as an invalid setting. */
  notices: string[];
}

export const CUT_MUTED = 'muted';
export const CUT_ALREADY_SENT = 'already sent in this conversation';

/** `withheld` gives the reason for each candidate that was kept out of packing. */
export function receiptItems(
  candidates: Candidate[],
  packing: Packing,
  fitted: Fitted,
  withheld: Map<string, string>,
): ReceiptItem[] {
  const rungs = new Map(fitted.choices.map(({ candidate, rung }) => [candidate, rung]));
  const spent = new Map<Candidate, number>();
  for (const { candidate, tokens } of fitted.steps)
    spent.set(candidate, (spent.get(candidate) ?? 0) + tokens);

  const shares = apportion(fitted, spent);

  const whyCut = (candidate: Candidate): string => {
    const { item } = candidate;
    if (spent.has(candidate)) return CUT_ALREADY_SENT;
    if (packing.tooWeak.has(item.id)) return 'too little to do with the work at hand';
    if (needsSpotlight(item) && !packing.spotlight.has(item.subject)) return 'outside the spotlight';
    return 'other items were worth more for their tokens';
  };

  return candidates.toSorted(byWeight).map((candidate): ReceiptItem => {
    const { id, tier, kind, label, subject, reason, location, origin, metadata, document } = candidate.item;
    const rung = rungs.get(candidate);
    const inShownLines = ({ line }: Finding): boolean =>
      rung?.ranges?.some(([start, end]) => start <= line && line <= end) ?? false;
    const redactions = [
      ...(candidate.item.redactions ?? []),
      ...(document?.redactions.filter(inShownLines) ?? []),
    ];
    // A region's own lines come last, under the headers that enclose it.
    const span = candidate.item.rungs[0]?.ranges?.at(-1);
    return {
      id,
      tier,
      kind,
      label,
      subject,
      level: rung?.level ?? 'omitted',
      zone: !rung ? 'left-out' : isVerbatim(rung) ? 'spotlight' : 'periphery',
      weight: round(candidate.weight),
      signals: Object.fromEntries(
        Object.entries(candidate.signals).map(([name, factor]) => [name, round(factor)]),
      ) as Signals,
      tokens: shares.get(candidate) ?? 0,
      reason,
      cut: rung ? undefined : (withheld.get(id) ?? whyCut(candidate)),
      handle: fitted.handles.get(id),
      pinned: candidate.item.pinned ?? false,
      muted: withheld.get(id) === CUT_MUTED,
      location: location ?? (document && { path: document.path, line: span?.[0] ?? 1 }),
      pin: kind === 'code' ? { path: document?.path ?? label, lines: span } : { id },
      lines: rung?.ranges,
      redactions: redactions.length > 0 ? redactions : undefined,
      origin,
      metadata,
    };
  });
}

/** Scales the packer's estimates so that each tier's items add up to its counted tokens. */
function apportion(
  { choices, tierTokens }: Fitted,
  estimates: Map<Candidate, number>,
): Map<Candidate, number> {
  const shares = new Map<Candidate, number>();
  const estimateOf = ({ candidate }: Choice): number => Math.max(0.01, estimates.get(candidate) ?? 0);
  for (const [tier, members] of groupBy(choices, ({ candidate }) => candidate.item.tier)) {
    const scale = tierTokens[tier as Tier] / members.reduce((sum, choice) => sum + estimateOf(choice), 0);
    let exact = 0;
    for (const choice of members) {
      const before = Math.round(exact);
      exact += scale * estimateOf(choice);
      shares.set(choice.candidate, Math.round(exact) - before);
    }
  }
  return shares;
}

function round(value: number): number {
  return Math.round(value * 10_000) / 10_000;
}
