import { readFileSync } from 'node:fs';
import { LRUCache } from 'lru-cache';
import { assetPath } from '../base/assets';

// Node has this global, but its types live only in the DOM library.
declare const WebAssembly: { instantiate(bytes: Uint8Array, imports: unknown): Promise<never> };

export type TokenizerName = 'o200k_base' | 'cl100k_base';

export interface Tokenizer {
  readonly name: string;
  /** Exact. Elide long unbroken runs first: their cost grows with the square of their length. */
  count(text: string): number;
}

interface Encoding {
  bpe_ranks: string;
  special_tokens: Record<string, number>;
  pat_str: string;
}

/**
 * Neither encoding joins a line break to a following letter, digit or indented word, so text can be
 * split there and its pieces counted, and cached, apart with the sum still exact.
 */
const SAFE_BREAK = /(?<=\n)(?=[ \t]*[^\s/]|[ \t]+\/)/;

const loaded = new Map<TokenizerName, Promise<Tokenizer>>();
let runtime: Promise<typeof import('tiktoken/lite/init')> | undefined;

export function loadTokenizer(name: TokenizerName = 'o200k_base'): Promise<Tokenizer> {
  const tokenizer = loaded.get(name) ?? createTokenizer(name);
  loaded.set(name, tokenizer);
  return tokenizer;
}

async function createTokenizer(name: TokenizerName): Promise<Tokenizer> {
  const { Tiktoken } = await (runtime ??= startRuntime());
  const encoding = JSON.parse(readFileSync(assetPath(`${name}.json`), 'utf8')) as Encoding;
  const encoder = new Tiktoken(encoding.bpe_ranks, encoding.special_tokens, encoding.pat_str);
  const counts = new LRUCache<string, number>({
    maxSize: 4_000_000,
    sizeCalculation: (_, piece) => piece.length + 40,
  });
  return {
    name,
    count(text: string): number {
      let total = 0;
      for (const piece of text.split(SAFE_BREAK)) {
        let count = counts.get(piece);
        if (count === undefined) {
          count = encoder.encode_ordinary(piece).length;
          // A slice would keep the whole text alive for as long as it is cached.
          counts.set(structuredClone(piece), count);
        }
        total += count;
      }
      return total;
    },
  };
}

async function startRuntime(): Promise<typeof import('tiktoken/lite/init')> {
  const tiktoken = await import('tiktoken/lite/init');
  await tiktoken.init((imports) =>
    WebAssembly.instantiate(readFileSync(assetPath('tiktoken_bg.wasm')), imports),
  );
  return tiktoken;
}
