import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cleanTerminalText } from '../../src/text/terminal';

test.each([
  ['colours', '\x1b[1;31merror\x1b[0m: \x1b[38;5;12mno\x1b[m\x1b(B', 'error: no'],
  ['shell integration marks', '\x1b]633;C\x07out\x1b]633;D;1\x1b\\', 'out'],
  ['links', '\x1b]8;;file:///a.c\x07a.c\x1b]8;;\x07:1', 'a.c:1'],
  ['a mark that is never closed', '\x1b]0;title\nerror', '\nerror'],
  ['line ends', 'a\r\nb\r\r\nc', 'a\nb\nc'],
  ['a progress bar', 'downloading 10%\rdownloading 90%\rdone\nnext', 'done\nnext'],
  ['an erased line', 'working\r\x1b[Kok', 'ok'],
  ['the erasures that gcc prints with each colour', '\x1b[01m\x1b[Ka.c:1:\x1b[m\x1b[K error', 'a.c:1: error'],
  ['backspaces', 'wait |\b/\b-\bx', 'wait x'],
  ['redrawn lines', 'top\nRUNS a\nRUNS b\n\x1b[2A\x1b[JPASS a\n', 'top\nPASS a\n'],
  ['spaces drawn as moves', 'a\x1b[3Cb', 'a   b'],
  ['rows addressed as Windows does', '\x1b[1;1Hone\x1b[2;1Htwo\x1b[2;5Hmore', 'one\ntwo more'],
])('cleans %s', (_, raw, text) => expect(cleanTerminalText(raw)).toBe(text));

test('leaves no control character, whatever it is given', () => {
  const piece = fc.constantFrom(...'\x1b[];\r\n\b\x07\x00 9AHJKm?é\\', '\x1b[', '\x1b]', '999999');
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 60 }), (pieces) => {
      expect(cleanTerminalText(pieces.join(''))).not.toMatch(/[\x00-\x08\x0b-\x1f]/);
    }),
    { seed: 1, numRuns: 500 },
  );
});
