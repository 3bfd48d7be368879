import { basename } from 'node:path';
import { oneLine } from '../text/markdown';
import type { SessionDraft, Turn } from './session';

const DECISION =
  /\b(root cause|the (fix|cause|problem|issue|bug|solution) (is|was)|decided|instead of|rather than|because|turns out|caused by)\b/i;
const NARRATION = /^(let me|let's|now (let|i)|i('ll| will| need to)|next,? i)\b/i;
const CORRECTION =
  /^(no|nope|stop|wait|wrong)\b[,.! ]|\b(that'?s (wrong|not (right|what))|not what i|i (already )?(said|told you)|you (broke|forgot|missed|ignored|shouldn'?t)|still (fail|broken|not|doesn|wrong)|(doesn|didn)'?t work|revert that|undo that|never do|why did you)/i;

/** A prompt longer than this is a pasted plan or log, whose words are not the user's reaction. */
const LONGEST_REMARK = 600;

/** About 200 tokens in the record's own words: goal, decisions, outcome and files. */
export function extractGist({ kind, turns, files }: Pick<SessionDraft, 'kind' | 'turns' | 'files'>): string {
  const edited = turns.flatMap((turn) => turn.edit?.path ?? []);
  const names = [...new Set((edited.length > 0 ? edited : files).map((path) => basename(path)))];
  const more = names.length > 6 ? ` and ${names.length - 6} more` : '';
  const fileLine = labelled('Files', oneLine(names.slice(0, 6).join(', '), 160) + more);
  if (kind !== 'session') {
    const text = turns.slice(0, 8).map((turn) => turn.text.slice(0, 2000));
    return [oneLine(text.join(' '), 640), ...fileLine].join('\n');
  }
  const prompts = turns.filter((turn) => turn.role === 'user');
  const replies = turns.filter((turn) => turn.role === 'assistant');
  const goal = prompts.find((turn) => turn.text.length >= 25) ?? prompts[0];
  const outcome =
    replies.findLast((turn) => turn.text.length >= 80 && !NARRATION.test(turn.text)) ?? replies.at(-1);
  return [
    ...labelled('Goal', prose(goal?.text ?? '', 220)),
    ...labelled('Decisions', decisions(replies.filter((turn) => turn !== outcome)).join(' ')),
    ...labelled('Outcome', prose(outcome?.text ?? '', 240)),
    ...fileLine,
  ].join('\n');
}

/** From 1 to 1.5: higher for a session in which the user had to correct the agent, or commands kept failing. */
export function importanceOf(turns: readonly Turn[]): number {
  const corrections = turns
    .filter((turn) => turn.role === 'user')
    .slice(1)
    .filter(({ text }) => text.length <= LONGEST_REMARK && CORRECTION.test(text)).length;
  const failures = turns.filter((turn) => turn.command?.failed).length;
  const struggle = Math.min(1, Math.max(0, failures - 2) / 8);
  return Number((1 + 0.3 * Math.min(1, corrections / 3) + 0.2 * struggle).toFixed(2));
}

/** The last two sentences that give a cause or a choice: later ones overrule earlier guesses. */
function decisions(replies: readonly Turn[]): string[] {
  const found = new Set<string>();
  for (const { text } of replies.toReversed()) {
    if (!DECISION.test(text)) continue;
    const sentence = text
      .split(/(?<=[.!?:])\s|\n/)
      .find(
        (part) => part.length >= 30 && DECISION.test(part) && !NARRATION.test(part) && !/[?:]$/.test(part),
      );
    if (sentence && found.add(prose(sentence, 130)).size === 2) break;
  }
  return [...found].reverse();
}

function prose(text: string, length: number): string {
  return oneLine(text.slice(0, length * 4).replace(/^#+ |\*\*/gm, ''), length);
}

function labelled(label: string, text: string): string[] {
  return text ? [`${label}: ${text}`] : [];
}
