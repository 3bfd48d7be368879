import fc from 'fast-check';
import { get_encoding } from 'tiktoken';
import { describe, expect, it } from 'vitest';
import { loadTokenizer } from '../../src/text/tokens';

const pieces = fc.constantFrom(
  '\n',
  '\n\n',
  '\r\n',
  ' ',
  '  ',
  '\t',
  '/',
  '//',
  '}',
  ';',
  'word',
  "'s",
  '42',
  'é',
  '\u0301',
  '漢',
  '\u00a0',
  '\u0085',
  '\ufeff',
  '`',
  '<|endoftext|>',
);

describe.each(['o200k_base', 'cl100k_base'] as const)('%s', (name) => {
  it('counts in cached pieces exactly what the encoder counts whole', async () => {
    const tokenizer = await loadTokenizer(name);
    const encoder = get_encoding(name);
    fc.assert(
      fc.property(fc.array(pieces, { maxLength: 30, size: 'max' }), (parts) => {
        const text = parts.join('');
        expect(tokenizer.count(text)).toBe(encoder.encode_ordinary(text).length);
      }),
      { numRuns: 5000 },
    );
    encoder.free();
  });
});
