import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CONTEXT_CLOSE, CONTEXT_OPEN, stripInjectedContext } from '../../src/text/injected';
import { fenced } from '../../src/text/markdown';

const context = (body: string) => `${CONTEXT_OPEN}\n${body}\n${CONTEXT_CLOSE}`;

test.each([
  ['pasted in a line', `Why? ${context('x')} Be brief.`, 'Why?\nBe brief.'],
  ['pasted twice', `${context('x')}${context('y')}\nWhy?`, 'Why?'],
  ['with CRLF', `${context('x')}\nWhy?`.replaceAll('\n', '\r\n'), 'Why?'],
  ['escaped', `${context('x')}\nWhy?`.replaceAll('<', '&lt;').replaceAll('>', '&gt;'), 'Why?'],
  ['cut off', `Why?\n${CONTEXT_OPEN}\nx`, 'Why?'],
  ['cut in the middle of a fence', `${context('```\nx')}\nWhy?`, 'Why?'],
  ['only mentioned', `What is ${CONTEXT_OPEN} for?\nTell me`, `What is ${CONTEXT_OPEN} for?\nTell me`],
])('a context that is %s', (_name, text, expected) => {
  expect(stripInjectedContext(text)).toBe(expected);
});

test('captured text cannot end the context', () => {
  const line = fc.constantFrom(CONTEXT_OPEN, CONTEXT_CLOSE, '```', '````js', '> ```', 'text', '');
  fc.assert(
    fc.property(fc.array(fc.array(line)), (blocks) => {
      const body = blocks.map((lines) => fenced(lines.join('\n'))).join('\n');
      expect(stripInjectedContext(`Before\n${context(body)}\nAfter`)).toBe('Before\nAfter');
    }),
    { seed: 1 },
  );
});
