import { searchTerms } from '../../../text/terms';
import type { Anchor } from '../anchors';
import type { CodeContext } from '../context';
import { isTestPath } from '../priming/path-names';
import { ancestorsOf, isWithin, type Region } from '../structure/region';
import type { SourceFile } from '../structure/source-file';
import { literalsIn, wordPairs } from '../structure/tokens';

/** From 0 to 1 for each key. */
export type Weights = Map<string, number>;

/** Code from which the search starts. */
export interface Probe {
  file: SourceFile;
  region: Region;
  strength: number;
  /** How much each of its lines has to do with the matter, from 0 to 1. */
  lineWeights: Map<number, number>;
}

/** What to look for. */
export interface Clues {
  /** `fault` looks for the cause of a failure, `answer` for what a question is about, `nothing` only around the cursor. */
  goal: 'fault' | 'answer' | 'nothing';
  probes: Probe[];
  /** Terms of the question and of the failing tests' names. */
  title: Weights;
  /** Terms of the probes. */
  code: Weights;
  /** Terms of the failure's own words. */
  error: Weights;
  /** Pairs of adjacent words in the failure and in the probes' strings. */
  phrases: Weights;
  /** Identifiers spelt out in the question or the failure. */
  names: Weights;
}

const ERROR_CHARACTERS = 2500;
const QUERY_CHARACTERS = 2000;
const MAX_PROBES = 8;
const MAX_PROBE_LINES = 200;
const MAX_TERMS = 120;
const PATH = /(?<![\w./\\-])[\w.-]*[/\\][\w./\\-]*\.[a-z]{1,4}\b|(?<![\w.-])[\w.-]+\.[a-z]{1,4}:\d+/g;
const LOOKS_LIKE_CODE = /[a-z][A-Z]|\w_\w|^_|[A-Z]{2}[a-z]/;

export function gatherClues(context: CodeContext, anchors: Anchor[]): Clues {
  const hasFault = anchors.some(
    ({ role, strength }) => role === 'frame' || (role === 'diagnostic' && strength >= 0.5),
  );
  const goal =
    hasFault || context.failures.length > 0 ? 'fault' : context.query.trim() ? 'answer' : 'nothing';
  const clues: Clues = {
    goal,
    probes: [],
    title: new Map(),
    code: new Map(),
    error: new Map(),
    phrases: new Map(),
    names: new Map(),
  };

  const query = context.query.slice(0, QUERY_CHARACTERS);
  raise(clues.title, searchTerms(query), 1);
  raise(clues.phrases, wordPairs(query), 1);
  raise(clues.names, codeNamesIn(query), 1);

  const tests = anchors.filter(({ role }) => role === 'test');
  for (const { text, strength } of errorTexts(context, anchors)) {
    raise(clues.error, searchTerms(text), strength);
    raise(clues.phrases, text.split('\n').flatMap(wordPairs), strength);
    raise(clues.names, codeNamesIn(text), strength / 2);
  }
  for (const { region, strength } of tests) {
    raise(clues.title, searchTerms(region.name), Math.sqrt(strength));
    for (const outer of ancestorsOf(region))
      raise(clues.title, searchTerms(outer.name), 0.6 * Math.sqrt(strength));
  }
  for (const { analysis, strength } of context.failures.slice(0, 1)) {
    const names = analysis.failedTests.slice(0, 5).join(' ').slice(0, QUERY_CHARACTERS);
    raise(clues.title, searchTerms(names.replace(PATH, '')), 0.5 * strength);
  }
  clues.title.delete('test');

  clues.probes = probesOf(anchors, clues, tests.length > 0);
  for (const probe of clues.probes) addProbeTerms(probe, clues);
  for (const weights of [clues.title, clues.code, clues.error]) keepStrongest(weights, MAX_TERMS);
  return clues;
}

export function raise(weights: Weights, keys: Iterable<string>, weight: number): void {
  for (const key of keys) if (weight > (weights.get(key) ?? 0)) weights.set(key, weight);
}

/** How peculiar a term is to a few of a file's regions, from 0 to 1. What every test does says little about one. */
export function peculiarity(file: SourceFile, term: string | undefined): number {
  const holders = (file.index.terms.get(term ?? '')?.length ?? 2) / 2;
  const total = file.regions.length + 4;
  return Math.log(total / holders) / Math.log(total);
}

function codeNamesIn(text: string): string[] {
  return [...text.matchAll(/([`'.])?([\p{L}_$][\p{L}\w$]*)(\(|\.\w)?/gu)].flatMap(
    ([, before, name = '', after], i) => {
      const isCapitalised = i > 0 && /^[A-Z][a-z]{2}/.test(name);
      return name.length > 2 && (before || after === '(' || isCapitalised || LOOKS_LIKE_CODE.test(name))
        ? [name]
        : [];
    },
  );
}

/** Without the paths and the source lines that runners quote, which other clues cover. */
function errorTexts(
  { failures, diagnostics }: CodeContext,
  anchors: Anchor[],
): { text: string; strength: number }[] {
  const quoted = new Set<string>();
  for (const { file, lines } of anchors) {
    for (let line = lines[0] - 40; line <= lines[0] + 3; line++) quoted.add(file.textOf(line).trim());
  }
  const ownWords = (text: string): string =>
    text
      .split('\n')
      .filter((line) => !quoted.has(line.replace(/^[\s>]*(?:\d+ ?\|)?/, '').trim()))
      .join('\n')
      .replace(PATH, ' ');
  return [
    ...failures
      .slice(0, 3)
      .map(({ analysis, strength }) => ({
        text: ownWords(analysis.excerptByCharacters(ERROR_CHARACTERS)),
        strength,
      })),
    ...diagnostics
      .toSorted((a, b) => b.strength - a.strength)
      .slice(0, 3)
      .map(({ message, strength }) => ({
        text: message.slice(0, 300),
        strength: failures.length > 0 ? strength / 2 : strength,
      })),
  ];
}

function probesOf(anchors: Anchor[], clues: Clues, hasFailingTest: boolean): Probe[] {
  const strengthOf = ({ role, strength, file }: Anchor): number => {
    if (role === 'test') return Math.sqrt(strength);
    if (role === 'selection') return 1;
    if (role === 'cursor')
      return hasFailingTest ? 0.3 : clues.goal === 'nothing' || isTestPath(file.path) ? 1 : 0.5;
    if (role === 'frame' || role === 'diagnostic') return strength * (hasFailingTest ? 0.4 : 1);
    return 0;
  };
  const probes = new Map<Region, Probe>();
  const strongest = anchors
    .filter((anchor) => strengthOf(anchor) > 0)
    .sort((a, b) => strengthOf(b) - strengthOf(a));
  for (const anchor of strongest) {
    const { file, region } = anchor;
    if (!probes.has(region) && probes.size >= MAX_PROBES) continue;
    const probe = probes.get(region) ?? {
      file,
      region,
      strength: strengthOf(anchor),
      lineWeights: new Map<number, number>(),
    };
    probes.set(region, probe);
    for (const [line, weight] of weighLines(anchor, clues)) {
      probe.lineWeights.set(line, Math.max(weight, probe.lineWeights.get(line) ?? 0));
    }
  }
  return [...probes.values()];
}

function weighLines({ file, region, lines, role }: Anchor, clues: Clues): [number, number][] {
  const isWhole = lines[0] === region.signature[0] && role !== 'selection';
  const distanceOf = (line: number): number =>
    isWithin(line, lines) ? 0 : Math.min(...lines.map((end) => Math.abs(end - line)));
  const echoes = (line: number): boolean =>
    role === 'test' &&
    literalsIn(file.textOf(line))
      .flatMap(wordPairs)
      .some((pair) => clues.phrases.has(pair));
  const floor = role === 'test' ? 0.4 : 0.2;
  return region.ownLines
    .toSorted((a, b) => distanceOf(a) - distanceOf(b))
    .slice(0, MAX_PROBE_LINES)
    .map((line) => {
      const reach = role === 'test' && line < lines[0] ? 10 : 3;
      const weight = floor + (1 - floor) * Math.exp(-distanceOf(line) / reach);
      return [line, echoes(line) ? 1 : isWhole ? 0.8 : weight];
    });
}

function addProbeTerms({ file, strength, lineWeights }: Probe, clues: Clues): void {
  const isTest = isTestPath(file.path);
  for (const [line, weight] of lineWeights) {
    const text = file.textOf(line);
    for (const term of searchTerms(text)) {
      raise(clues.code, [term], strength * weight * (isTest ? peculiarity(file, term) : 0.5));
    }
    if (isTest) raise(clues.phrases, literalsIn(text).flatMap(wordPairs), strength * weight);
  }
}

function keepStrongest(weights: Weights, count: number): void {
  if (weights.size <= count) return;
  for (const [key] of [...weights].sort((a, b) => b[1] - a[1]).slice(count)) weights.delete(key);
}
