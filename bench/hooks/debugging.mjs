import { loadSource } from '../../scripts/load-source.mjs';
import { FAULTS } from './shop.mjs';

/** "Resolved" needs a passing run. A failure that another has replaced may only be hidden by it. */
const REPLACED = 'no longer reported';

/** Twenty turns over four faults. Each turn may change the editor, and then names what the agent must be told. */
function turnsOf({ editor, writeCart, runTests }) {
  const [discount, tax, shipping, count] = FAULTS;
  const bodies = {};
  const edit = ({ name }, body) => {
    writeCart(Object.assign(bodies, { [name]: body }));
    editor.diskRevision++;
  };
  const attempt = (fault, body) => () => (edit(fault, body), runTests());
  const diagnose =
    (...messages) =>
    () => {
      editor.diagnostics = messages.map((message) => ({
        path: 'src/cart.js',
        line: 102,
        severity: 'error',
        message,
      }));
    };
  return [
    ['fix it', undefined, ['-1800', discount.wrong]],
    ['why does that make the test fail?'],
    ['yes'],
    ['still failing', attempt(discount, 'total - percent'), ['190', 'total - percent']],
    ['what is wrong with this function?'],
    ['go ahead'],
    ['a different test fails now', attempt(discount, discount.right), [REPLACED, tax.title, discount.right]],
    ['explain the error'],
    ['I ran it again, same error', runTests, ['again']],
    ['there is a squiggle now', diagnose("Cannot find name 'percnt'."), ['percnt']],
    ['fix it'],
    ['is it still broken?', diagnose(), ['resolved', 'percnt']],
    ['ok'],
    ['next failure please', attempt(tax, tax.right), [REPLACED, shipping.title, tax.right]],
    ['why does it fail?'],
    ['that did not work', attempt(shipping, 'Math.round(weight) * 6'), ['6 == 10', 'Math.round(weight) * 6']],
    ['do it'],
    ['now it throws', attempt(shipping, shipping.right), [REPLACED, 'TypeError', shipping.right]],
    ['debug the exception'],
    ['Write a commit message for all that', attempt(count, count.right), ['resolved']],
  ];
}

/** The hook's tokens, against those of sending the same budget's context with every prompt. */
export async function replayDebugging(shop) {
  const tokenizer = await (await loadSource('src/text/tokens.ts')).loadTokenizer('o200k_base');
  const totals = { pushed: 0, resent: 0, changes: 0, delivered: 0 };
  for (const [prompt, act, expected = []] of turnsOf(shop)) {
    act?.();
    const text = await shop.say(prompt, 'debugging');
    totals.pushed += tokenizer.count(text);
    totals.resent += (await shop.triad.assemble({ query: prompt, forAgent: true })).tokens;
    totals.changes += expected.length;
    totals.delivered += expected.filter((part) => text.includes(part)).length;
    if (process.env.BENCH_VERBOSE)
      console.log(
        `> ${prompt}`,
        expected.filter((part) => !text.includes(part)),
        `\n${text}`,
      );
  }
  const saved = 100 * (1 - totals.pushed / totals.resent);
  const delivered = (100 * totals.delivered) / totals.changes;
  return [
    {
      name: '20-turn replay: tokens saved against resending',
      value: saved,
      unit: '%',
      target: '≥ 70',
      ok: saved >= 70,
    },
    {
      name: '20-turn replay: changes delivered in their turn',
      value: delivered,
      unit: '%',
      target: '100',
      ok: delivered === 100,
    },
  ];
}
