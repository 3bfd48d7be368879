import { searchTerms } from '../../text/terms';
import type { SearchResult } from '../types';
import type { Corpus } from './corpus';
import { guessTerms } from './spelling';

/** One thing that the user asked for, and the indexed terms that stand for it. */
export interface Concept {
  /** Empty when the archive has nothing like it. */
  terms: string[];
  /** Below 1 for a guess. */
  confidence: number;
}

export interface Query {
  concepts: Concept[];
  /** Quoted text, which a hit must hold. */
  phrases: { terms: string[] }[];
  /** Terms that are neighbours in the query. */
  pairs: [string, string][];
  corrections: SearchResult['corrections'];
}

const MAX_QUERY_LENGTH = 4000;
const MAX_TERMS = 40;
const MAX_PAIRS = 12;
const MAX_GUESSED_WORDS = 3;
/** A longer query is pasted output, whose quotes and odd words are not the user's. */
const MAX_TYPED_WORDS = 20;
const GUESS_CONFIDENCE = 0.6;
const DOUBTED_CONFIDENCE = 0.3;

/** Words with which people ask about the past. They say nothing about what is sought. */
const ASKING =
  /\b(remember|remind me|recall|last (time|week|month)|yesterday|earlier|previously|ago|ever)\b/gi;

/** Nothing in the text is syntax, except a pair of double quotes. */
export function parseQuery(fullText: string, corpus: Corpus): Query {
  const text = fullText.slice(0, MAX_QUERY_LENGTH);
  const stripped = text.replace(ASKING, ' ');
  const subject = searchTerms(stripped).length > 0 ? stripped : text;
  const words = subject.match(/[\p{L}\p{N}\p{M}_]+/gu) ?? [];
  const isTyped = words.length <= MAX_TYPED_WORDS && !text.trim().includes('\n');
  const quotes = isTyped
    ? [...text.matchAll(/(?<=^|\s)["“]([^"“”]+)["”]/g)].map(([, quote = '']) => quote)
    : [];
  const phrases = quotes
    .map((quote) => ({ terms: searchTerms(quote) }))
    .filter(({ terms }) => terms.length > 0);

  const concepts = new Map<string, Concept>();
  const corrections: Query['corrections'] = [];
  let guessesLeft = isTyped ? MAX_GUESSED_WORDS : 0;
  const isKnown = (term: string): boolean => corpus.postings(term).runs.length > 0;
  words.forEach((word, position) => {
    const terms = searchTerms(word);
    for (const term of terms) {
      if (concepts.has(term) || concepts.size >= MAX_TERMS) continue;
      const isWholeOfParts = terms.length > 2 && term === terms[0] && /^\w+$/.test(word);
      const concept = { terms: isKnown(term) ? [term] : [], confidence: 1 };
      if (concept.terms.length === 0 && terms.length === 1 && guessesLeft-- > 0) {
        const guess = guessTerms(word, position === words.length - 1, corpus);
        Object.assign(concept, { terms: guess.terms.filter(isKnown), confidence: GUESS_CONFIDENCE });
        if (guess.word && concept.terms.length > 0) corrections.push({ typed: word, used: guess.word });
      }
      // An identifier that the archive knows only in parts is not also a word that it lacks.
      if (concept.terms.length > 0 || !isWholeOfParts) concepts.set(term, concept);
    }
  });
  // Beside a word that is like nothing in the archive, another unknown word is more likely foreign than mistyped.
  const all = [...concepts.values()];
  if (all.some(({ terms }) => terms.length === 0))
    for (const concept of all) if (concept.confidence < 1) concept.confidence = DOUBTED_CONFIDENCE;
  const inOrder = searchTerms(subject).slice(0, MAX_PAIRS + 1);
  const pairs = inOrder
    .slice(1)
    .map((term, i): [string, string] => [inOrder[i] ?? '', term])
    .filter((pair) => pair.every(isKnown));
  return { concepts: all, phrases, pairs, corrections };
}
