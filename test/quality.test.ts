import { expect, it } from 'vitest';
import { playReplay, REPLAYS } from '../bench/support/replays.mjs';
import { ContextTriad } from '../src/triad';
import baseline from './fixtures/quality-baseline.json';

// The share of the needed text that each story's context holds, over four budgets. Raise a floor when a change earns it.
it.each(Object.keys(REPLAYS))('keeps its baseline when %s', async (story) => {
  const [share] = await playReplay(ContextTriad, REPLAYS[story], [{}], 2);
  expect(share).toBeGreaterThanOrEqual(baseline[story]);
});
