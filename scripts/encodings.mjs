import { readFileSync, writeFileSync } from 'node:fs';

export const ENCODINGS = ['o200k_base', 'cl100k_base'].map((name) => ({
  name,
  path: `node_modules/tiktoken/encoders/${name}.json`,
}));

/** Writes tiktoken's data as src/text/tokens.ts reads it: NAME.pattern and NAME.tokens. */
export function writeEncoding({ name, path }, folder) {
  const { pat_str: pattern, bpe_ranks: ranks } = JSON.parse(readFileSync(path, 'utf8'));
  const [marker, firstRank, ...encoded] = ranks.trim().split(' ');
  if (marker !== '!' || firstRank !== '0' || encoded.includes('!'))
    throw new Error(`${path} is not one run of ranks from 0.`);
  const tokens = encoded.map((token) => Buffer.from(token, 'base64'));
  writeFileSync(
    `${folder}/${name}.tokens`,
    Buffer.concat(tokens.flatMap((token) => [Buffer.of(token.length), token])),
  );
  writeFileSync(`${folder}/${name}.pattern`, toJavaScript(pattern));
}

/** Node 20 has no inline flags, and its `\s` differs from Unicode's in two characters. */
function toJavaScript(pattern) {
  // The long s is the one other character that folds to a letter of these endings.
  const anyCase = (letter) => `[${letter}${letter.toUpperCase()}${letter === 's' ? '\u017f' : ''}]`;
  return pattern
    .replace(/\(\?i:([^)]*)\)/g, (_, endings) => `(?:${endings.replace(/[a-z]/g, anyCase)})`)
    .replaceAll('\\s', '\\p{White_Space}')
    .replaceAll('\\S', '\\P{White_Space}');
}
