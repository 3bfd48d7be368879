import { existsSync } from 'node:fs';
import type { SessionDraft, Turn } from '../session';
import type { StoredTurn } from './record';

type Copy = Pick<SessionDraft, 'source' | 'endedAt' | 'title'> & { turns: StoredTurn[] };

/** One session from what is stored and what was read, which may be another file that ends sooner or later. */
export function mergeCopies(whole: Copy, wholeRead: Copy): Pick<Copy, 'source' | 'title' | 'turns'> {
  const [stored, read] = [withoutRetelling(whole, wholeRead), withoutRetelling(wholeRead, whole)];
  if (read.turns.length === 0) return stored;
  if (stored.turns.length === 0) return read;
  const lead = Date.parse(read.endedAt ?? '') - Date.parse(stored.endedAt ?? '') || 0;
  const hasMoved = stored.source === read.source || !existsSync(stored.source);
  if (hasMoved || lead === 0) {
    const { source } = hasMoved ? read : stored;
    return { source, title: read.title || stored.title, turns: mergeTurns(stored.turns, read.turns) };
  }
  const [earlier, later] = lead > 0 ? [stored, read] : [read, stored];
  const traced = earlier.turns.map((turn) => ({ ...turn, source: turn.source ?? earlier.source }));
  return {
    source: later.source,
    title: later.title || earlier.title,
    turns: mergeTurns(traced, later.turns),
  };
}

/**
 * The turns that a source has now, with every stored turn that it has lost kept in its place.
 * Only a turn that has since grown, or a tool call that has since ended, is replaced.
 */
export function mergeTurns(stored: readonly StoredTurn[], current: readonly Turn[]): StoredTurn[] {
  const matches = pairUp(stored, current, (turn) => `${turn.role} ${turn.key ?? ''} ${turn.text}`);
  // Another format of the same session may give the same turns other keys.
  pairUp(stored, current, (turn) => `${turn.role} ${turn.text}`, matches);
  pairUp(
    stored,
    current,
    (turn) => `${turn.role} ${turn.key ?? turn.text.slice(0, 12)}`,
    matches,
    isRevision,
  );

  const merged: StoredTurn[] = [];
  const matched = new Set(matches.values());
  let next = 0;
  const takeNewTurns = (isDue: (turn: Turn, index: number) => boolean): void => {
    for (let turn = current[next]; turn && isDue(turn, next); turn = current[++next])
      if (!matched.has(next)) merged.push(turn);
  };
  stored.forEach((old, i) => {
    const match = matches.get(i);
    if (match === undefined) {
      merged.push({ ...old, removed: true });
      return;
    }
    takeNewTurns((_, index) => index <= match);
    merged.push(fuller(old, current[match] ?? old));
  });
  takeNewTurns(() => true);
  return merged;
}

/** A copy without ids words the same replies and calls differently, so it yields each exchange that the other has. */
function withoutRetelling(copy: Copy, other: Copy): Copy {
  const hasKeys = ({ turns }: Copy): boolean => turns.some((turn) => turn.key);
  if (hasKeys(copy) || !hasKeys(other)) return copy;
  const prompt = (turn: Turn): string => turn.text.replace(/\s+/g, '').slice(0, 200);
  const answered = new Set(
    other.turns
      .slice(0, other.turns.findLastIndex((turn) => turn.role !== 'user') + 1)
      .filter((turn) => turn.role === 'user')
      .map(prompt),
  );
  let isRetold = false;
  const turns = copy.turns.filter(
    (turn) => !(isRetold = turn.role === 'user' ? answered.has(prompt(turn)) : isRetold),
  );
  return { ...copy, turns };
}

/** Adds to `matches`, which maps an index of `stored` to one of `current`. Equal turns pair up in order. */
function pairUp(
  stored: readonly Turn[],
  current: readonly Turn[],
  identify: (turn: Turn) => string,
  matches = new Map<number, number>(),
  accept: (old: Turn, fresh: Turn) => boolean = () => true,
): Map<number, number> {
  if (matches.size === stored.length) return matches;
  const taken = new Set(matches.values());
  const waiting = new Map<string, number[]>();
  for (const [index, turn] of [...current.entries()].reverse()) {
    if (taken.has(index)) continue;
    const identity = identify(turn);
    const queue = waiting.get(identity) ?? [];
    waiting.set(identity, queue);
    queue.push(index);
  }
  stored.forEach((old, i) => {
    const queue = matches.has(i) ? undefined : waiting.get(identify(old));
    const index = queue?.at(-1) ?? -1;
    const fresh = current[index];
    if (!fresh || !accept(old, fresh)) return;
    matches.set(i, index);
    queue?.pop();
  });
  return matches;
}

function isRevision(old: Turn, fresh: Turn): boolean {
  const hasGrown = fresh.text.startsWith(old.text) || old.text.startsWith(fresh.text);
  const isSameCommand = old.command !== undefined && old.command.line === fresh.command?.line;
  return old.key ? hasGrown || isSameCommand : hasGrown && (isSameCommand || old.role === 'assistant');
}

function fuller(old: StoredTurn, fresh: StoredTurn): StoredTurn {
  const size = (turn: Turn): number => turn.text.length + (turn.edit?.diff?.length ?? 0);
  return {
    ...(size(fresh) >= size(old) ? fresh : old),
    removed: undefined,
    source: old.source ?? fresh.source,
  };
}
