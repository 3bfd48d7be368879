import type { VNode } from 'preact';
import { Icon, IconButton } from '../controls';
import { count } from '../format';
import { send, useRemembered } from '../host';
import { Heading, Reasons } from '../notices';
import type { Receipt, ReceiptItem } from '../protocol';
import { useRowFocus } from './row-focus';
import { RowView, type Unfolding } from './row-view';
import { isIn, type Row } from './rows';

const LEFT_OUT_AT_FIRST = 5;

interface RankedListProps {
  rows: Row[];
  receipt: Receipt;
  mutes: string[];
  unfolding: Unfolding;
}

export function RankedList({ rows, receipt, mutes, unfolding }: RankedListProps): VNode {
  const [showsAll, setShowsAll] = useRemembered('showsAll', false);
  const inZone = (zone: Row['zone']): Row[] => rows.filter((row) => row.zone === zone);
  // What the user muted stays in view, so that it can be unmuted.
  const muted = inZone('left-out').filter((row) => row.muted);
  const cut = inZone('left-out').filter((row) => !row.muted);
  const more = cut.length - LEFT_OUT_AT_FIRST;

  const zone = (title: string, hint: string, shown: Row[], size = shown.length): VNode | false =>
    size > 0 && (
      <section aria-label={title}>
        <Heading title={title} size={size}>
          <span class="hint">{hint}</span>
          <span class="columns-hint">{shown.some(isIn) ? 'tokens / weight' : 'weight'}</span>
        </Heading>
        <ul>
          {shown.map((row) => (
            <RowView key={row.key} row={row} unfolding={unfolding} />
          ))}
        </ul>
      </section>
    );

  return (
    <div class="ranked" {...useRowFocus()}>
      {zone('Spotlight', 'sent verbatim', inZone('spotlight'))}
      {zone('Periphery', 'outlined or named', inZone('periphery'))}
      {zone(
        'Left out',
        'not sent',
        [...muted, ...(showsAll ? cut : cut.slice(0, LEFT_OUT_AT_FIRST))],
        muted.length + cut.length,
      )}
      {more > 0 && (
        <button class="link more" onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? 'Show fewer' : `Show ${count(more)} more`}
        </button>
      )}
      <Reasons title="Redacted" icon="shield" entries={receipt.items.filter(isIn).flatMap(redactionsOf)} />
      <Reasons title="Not considered" icon="circle-slash" entries={receipt.skipped} />
      <IdleMutes items={receipt.items} mutes={mutes} />
    </div>
  );
}

function redactionsOf({ label, redactions }: ReceiptItem): { label: string; reason: string }[] {
  const reason = redactions?.map(({ kind, line }) => `${kind} on line ${line}`).join(', ');
  return reason ? [{ label, reason }] : [];
}

/** Mutes of things that are not candidates just now, and so have no row. */
function IdleMutes({ items, mutes }: { items: ReceiptItem[]; mutes: string[] }): VNode | null {
  const inPlay = new Set(items.flatMap(({ id, subject }) => [id, subject]));
  const idle = mutes.filter((id) => !inPlay.has(id));
  if (idle.length === 0) return null;
  return (
    <details class="idle-mutes">
      <summary>{count(idle.length)} muted, but not in play now</summary>
      <ul>
        {idle.map((id) => {
          const name = id.replace(/^file:/, '');
          return (
            <li key={id} class="entry">
              <Icon name="eye-closed" />
              <p>{name}</p>
              <IconButton
                icon="eye"
                title="Unmute"
                label={`Unmute ${name}`}
                onClick={() => send({ type: 'unmute', id })}
              />
            </li>
          );
        })}
      </ul>
    </details>
  );
}
