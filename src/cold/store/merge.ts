import type { Turn } from '../session';
import type { StoredTurn } from './record';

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
  if (fresh.text.startsWith(old.text) || old.text.startsWith(fresh.text)) return true;
  return old.command !== undefined && old.command.line === fresh.command?.line;
}

function fuller(old: StoredTurn, fresh: Turn): StoredTurn {
  const size = (turn: Turn): number => turn.text.length + (turn.edit?.diff?.length ?? 0);
  return size(fresh) >= size(old) ? fresh : { ...old, removed: undefined };
}
