import { hierarchy, treemap, treemapSquarify, type HierarchyRectangularNode } from 'd3-hierarchy';
import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { count, factor, plural } from '../format';
import type { Row } from './rows';

interface Branch {
  row?: Row;
  children?: Branch[];
}

const GAP = 2;
/** Wide cells have room for a name. */
const CELL_STRETCH = 2.2;
const ROOM_FOR = { name: { width: 34, height: 18 }, tokens: { height: 34 } };

/** The list holds the same facts, so for keyboards and screen readers the map is one picture. */
export function AttentionMap({ rows, onReveal }: { rows: Row[]; onReveal: (key: string) => void }): VNode {
  const map = useRef<HTMLDivElement>(null);
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => entry && setSize(entry.contentRect));
    if (map.current) observer.observe(map.current);
    return () => observer.disconnect();
  }, []);

  const shown = rows.filter(({ tokens }) => tokens > 0);
  const heaviest = Math.max(...shown.map(({ lead }) => lead.weight), Number.MIN_VALUE);
  const largest = shown.toSorted((a, b) => b.tokens - a.tokens).slice(0, 3);
  const summary = largest.map(({ title, tokens }) => `${title}, ${plural(tokens, 'token')}`).join('; ');
  return (
    <div ref={map} class="map" role="img" aria-label={`Attention map. Largest: ${summary}.`}>
      {layOut(shown, size).map(({ data: { row }, x0, x1, y0, y1 }) => {
        if (!row) return null;
        const [width, height] = [(x1 - x0) * CELL_STRETCH - GAP, y1 - y0 - GAP];
        const hasName = width >= ROOM_FOR.name.width && height >= ROOM_FOR.name.height;
        return (
          <div
            key={row.key}
            class={`cell ${row.lead.tier} ${row.zone}`}
            title={`${row.title}\n${row.level}, ${plural(row.tokens, 'token')}, weight ${factor(row.lead.weight)}`}
            style={{
              left: `${x0 * CELL_STRETCH}px`,
              top: `${y0}px`,
              width: `${Math.max(1, width)}px`,
              height: `${Math.max(1, height)}px`,
              '--intensity': Math.sqrt(row.lead.weight / heaviest).toFixed(3),
            }}
            onClick={() => onReveal(row.key)}
          >
            {hasName && <span>{row.title}</span>}
            {hasName && height >= ROOM_FOR.tokens.height && <small>{count(row.tokens)}</small>}
          </div>
        );
      })}
    </div>
  );
}

/** Largest first, which keeps cells from becoming slivers. */
function layOut(rows: Row[], size: { width: number; height: number }): HierarchyRectangularNode<Branch>[] {
  if (size.width === 0) return [];
  const children = rows.toSorted((a, b) => b.tokens - a.tokens).map((row) => ({ row }));
  const root = hierarchy<Branch>({ children }).sum(({ row }) => row?.tokens ?? 0);
  return treemap<Branch>()
    .tile(treemapSquarify.ratio(1))
    .size([(size.width + GAP) / CELL_STRETCH, size.height + GAP])(root)
    .leaves();
}
