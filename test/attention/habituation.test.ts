import { describe, expect, it } from 'vitest';
import { failedRun, FAILURE_OUTPUT, minutesAgo, passedRun, shop, SHOP_FILES } from '../support/shop';

function conversation() {
  const project = shop({ settings: { 'persona.aboutMe': 'A backend developer.' } });
  const turn = async (id = 'one') =>
    (await project.triad.deliver({ receiver: 'test', conversation: id })).text;
  return { ...project, turn };
}

describe('a conversation', () => {
  it('is sent an item once, and nothing while nothing changes', async () => {
    const { turn, clock, triad } = conversation();
    expect(await turn()).toContain('-1800 == 180');
    clock.now += 3_600_000;
    expect(await turn()).toBe('');
    expect((await triad.sent())[0].alreadySent).toContainEqual(expect.stringContaining('npm test'));
    expect(await turn('another')).toContain('-1800 == 180');
  });

  it('is sent changed code, but not code that only moved', async () => {
    const { turn, editor } = conversation();
    await turn();
    editor.tabs[1].text = `\n\n${SHOP_FILES['src/cart.js']}`;
    expect(await turn()).not.toContain('applyDiscount');
    editor.tabs[1].text = SHOP_FILES['src/cart.js'].replace('* percent', '* percent / 100');
    const text = await turn();
    expect(text).toContain('percent / 100');
    expect(text).not.toMatch(/backend|-1800/);
  });

  it('hears in one line that a rerun failed the same way, then that it is resolved', async () => {
    const { turn, editor } = conversation();
    await turn();
    editor.commands.push(
      failedRun({ endedAt: minutesAgo(0.8), output: FAILURE_OUTPUT.replace('1.2ms', '3.4ms') }),
    );
    const again = await turn();
    expect(again).toContain('again, in the same way');
    expect(again).not.toContain('AssertionError');
    editor.commands.push(passedRun());
    expect(await turn()).toMatch(/- resolved: `npm test: .*`/);
    expect(await turn()).toBe('');
  });

  it('is not told of a fix when an error was only muted or lost from view', async () => {
    const { turn, editor, triad } = conversation();
    await turn();
    await triad.mute((await triad.assemble()).items.find(({ kind }) => kind === 'failure').id);
    expect(await turn()).not.toMatch(/resolved|no longer/);
    editor.commands = [];
    expect(await turn()).toContain('no longer reported');
  });

  it('is not told of a fix when the test fails in another way', async () => {
    const { turn, editor } = conversation();
    await turn();
    editor.commands.push(
      failedRun({ endedAt: minutesAgo(0.8), output: FAILURE_OUTPUT.replace('-1800 == 180', 'NaN == 180') }),
    );
    const text = await turn();
    expect(text).toContain('NaN == 180');
    expect(text).not.toContain('resolved');
  });

  it('has its pins rehearsed every ten turns', async () => {
    const { turn, triad } = conversation();
    await triad.add('hot', { content: 'Never touch the invoices table.', priority: 'pinned' });
    const rehearsed = [];
    for (let i = 0; i < 21; i++) if ((await turn()).includes('invoices')) rehearsed.push(i);
    expect(rehearsed).toEqual([0, 10, 20]);
  });

  it('gets an item once when two deliveries race', async () => {
    const { turn } = conversation();
    expect((await Promise.all([turn(), turn()])).filter(Boolean)).toHaveLength(1);
  });
});

describe('the clipboard', () => {
  it('gets everything each time, unless only changes are asked for', async () => {
    const { triad } = conversation();
    const copy = async (changesOnly) => (await triad.deliver({ receiver: 'clipboard', changesOnly })).text;
    const first = await copy(false);
    expect(await copy(false)).toBe(first);
    expect(await copy(true)).toBe('');
    await triad.add('hot', { content: 'Percent is a whole number.' });
    expect((await copy(true)).match(/^## .*/gm)).toEqual(['## Notes']);
  });
});
