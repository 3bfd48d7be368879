import { describe, expect, it } from 'vitest';
import { chooseMode } from '../../src/attention/mode';
import { weigh } from '../../src/attention/weights';
import { defaultSettings } from '../../src/settings/resolve';
import { shop } from '../support/shop';

const MINUTE = 60_000;
const signalsOf = (item, { settings = {}, strength = 0 } = {}) =>
  weigh(
    { tier: 'hot', kind: 'code', priority: 1, relevance: 0.8, ...item },
    {
      settings: { ...defaultSettings(), ...settings },
      mode: 'analytical',
      now: 0,
      history: { strengthOf: () => strength, firstDelivered: () => undefined },
    },
  ).signals;

describe('weights', () => {
  it('fade with time, more slowly for important and much-used items, and never for pins', () => {
    const old = { time: -40 * MINUTE };
    const ordinary = signalsOf(old).recency;
    expect(ordinary).toBeLessThan(signalsOf({ time: -MINUTE }).recency);
    expect(signalsOf({ ...old, priority: 2 }).recency).toBeGreaterThan(ordinary);
    expect(signalsOf(old, { strength: 3 }).recency).toBeGreaterThan(ordinary);
    expect(signalsOf({ ...old, pinned: true }).recency).toBe(1);
  });

  it.each(['priority', 'recency', 'relevance', 'surprise', 'use'])(
    'ignore %s when it is switched off',
    (signal) => {
      const both = (settings) => [
        signalsOf({ priority: 2, time: 0, relevance: 1, firstSeen: 0 }, { settings, strength: 2 })[signal],
        signalsOf({ time: -90 * MINUTE, firstSeen: -90 * MINUTE }, { settings })[signal],
      ];
      expect(new Set(both({})).size).toBe(2);
      expect(new Set(both({ [`signals.${signal}`]: false })).size).toBe(1);
    },
  );

  it('rise for what was expanded, sink for what was muted, and can be reset', async () => {
    const { triad } = shop();
    const cart = async () =>
      (await triad.assemble()).items.find(({ subject }) => subject === 'file:src/cart.js');
    await triad.expand((await cart()).handle);
    expect((await cart()).signals.use).toBeGreaterThan(1);
    await triad.mute('file:src/cart.js');
    await triad.unmute('file:src/cart.js');
    expect((await cart()).signals.use).toBeLessThan(1);
    await triad.resetUse();
    expect((await cart()).signals.use).toBe(1);
  });
});

describe('modes', () => {
  it.each([
    ['why does this fail?', 'analytical'],
    ['', 'analytical'],
    ['brainstorm a better design for checkout', 'creative'],
    ['show does not hold an analytical word: ideas?', 'creative'],
    ['hello, how are you?', 'conversational'],
    ['thanks! now add a test for this', 'analytical'],
  ])('%j is %s', (query, mode) => {
    expect(chooseMode(query, { hasFailure: true })).toBe(mode);
  });

  it('let a failure settle a question that points both ways', () => {
    expect([true, false].map((hasFailure) => chooseMode('ideas to fix it', { hasFailure }))).toEqual([
      'analytical',
      'creative',
    ]);
  });

  it('send small talk the persona and no code', async () => {
    const { text } = await shop({ settings: { 'persona.aboutMe': 'A backend developer.' } }).triad.assemble({
      query: 'good morning!',
    });
    expect(text).toContain('A backend developer.');
    expect(text).not.toContain('```');
  });
});
