import { clipLine } from '../lines';
import { OutputBuffer } from '../output-buffer';
import { type Finding, redact } from '../redaction';
import { cleanTerminalText } from '../terminal';
import type { Tokenizer } from '../tokens';
import { findReferences, type Reference } from './references';

export type { Reference };

export interface Excerpt {
  text: string;
  tokens: number;
  shortened: boolean;
}

/** Everything here is already redacted. */
export interface OutputAnalysis {
  readonly lineCount: number;
  readonly showsFailure: boolean;
  readonly showsSuccess: boolean;
  /** The one line that best names the failure. */
  readonly headline?: string;
  /** Most telling first: the innermost project frame of the first failure leads. */
  readonly references: Reference[];
  readonly failedTests: string[];
  readonly redactions: Finding[];
  /** The lines that explain the failure, verbatim and in order, in at most `budget` tokens. */
  excerpt(budget: number, tokenizer: Tokenizer): Excerpt;
  excerptByCharacters(max: number): string;
  fullText(maxCharacters: number): string;
}

const ERROR =
  /(?:Error|Exception)\b:|\berror(?:\[\w+\]| [A-Z]+\d+)?:|\bFAIL|^E {2}|^not ok|panic|\b[1-9]\d* fail/;

export function analyzeOutput(raw: string): OutputAnalysis {
  const buffer = new OutputBuffer();
  buffer.append(raw);
  const { text, findings } = redact(cleanTerminalText(buffer.text()));
  const lines = text
    .trimEnd()
    .split('\n')
    .map((line) => clipLine(line));
  const first = lines.findIndex((line) => ERROR.test(line));
  const fit = (max: number, cost: (text: string) => number): string => {
    let kept = '';
    for (const line of lines.slice(first < 0 ? -20 : Math.max(0, first - 2))) {
      if (cost(kept + line) > max) break;
      kept += `${line}\n`;
    }
    return kept.slice(0, -1);
  };
  return {
    lineCount: lines.length,
    showsFailure: first >= 0,
    showsSuccess: first < 0 && /\bpass(?:ed|ing)\b|^ok\b|\b0 errors|success/im.test(text),
    headline: lines[first]?.trim(),
    references: lines.flatMap(findReferences).slice(0, 40),
    failedTests: [...text.matchAll(/(?:--- FAIL:|^FAILED) (\S+)/gm)].map((match) => match[1] ?? ''),
    redactions: findings,
    excerpt(budget, tokenizer) {
      const kept = fit(budget, (candidate) => tokenizer.count(candidate));
      return { text: kept, tokens: tokenizer.count(kept), shortened: kept !== text.trimEnd() };
    },
    excerptByCharacters: (max) => fit(max, (candidate) => candidate.length),
    fullText: (max) => text.slice(-max),
  };
}
