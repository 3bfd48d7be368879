import { isShouted, QUALIFIERS, secretName, wordsOf, type SecretName } from './names';
import type { Detector } from './scanner';
import { matchAt, textBefore, type Span } from './span';
import { describesSecret, isLocation, isPlaceholder, looksGenerated } from './values';

/** The end of a name that may be secret, where something could be assigned to it. */
const NAME_END = new RegExp(
  '(?:pass(?:word|wd|phrase|code)?|pwd|secret|token|key|auth(?:orization)?|credentials?)' +
    `(?:[_-]?(?:${QUALIFIERS})|_?v?\\d{1,2}){0,2}(?![\\w-])`,
  'iy',
);
const TYPE = String.raw`(?:\??:[ ]?&?[\w.<>[\]|?' ]{1,30}?|[ ]string)[ ]=`;
const SEPARATOR = new RegExp(
  String.raw`(?:\\{0,3}["'\x60])?\]?(?:${TYPE}|[ \t]{0,40}(?:={1,3}>?|[:?]=|!==?|:(?!:)|\|\||\?\?|[,(>]))(?:\r?\n[+-]?[ \t]{1,40}(?=["'][^\s"']{1,4000}["'](?!:))|[ \t]{0,40})|[ \t]{1,40}`,
  'y',
);
/** Kubernetes and its like put the name in one field and the value in the next. */
const VALUE_FIELD = /["']?,?\s{1,80}(?:[+-]\s{1,80})?["']?value["']?[ ]?[:=][ ]?/y;
const OPENING_QUOTE = /(?:[bru@]|Some\()?(\\{0,3}["'`])/y;
/** A long value is judged by its start, which keeps a line full of names cheap. */
const BARE_SAMPLE_LENGTH = 160;
const BARE_VALUE = new RegExp(
  String.raw`(?:[^\s"'\x60\\\x1b]|\\(?![nrt"'\\]|u00)){1,${BARE_SAMPLE_LENGTH}}`,
  'y',
);
const REST_OF_VALUE = /[^\s"'`\\&;,<\x1b]*/y;
const MAX_VALUE_LENGTH = 8192;
const CODE_WORD =
  /^(?:str|string|text|bytes?|bool|boolean|int|number|any|unknown|never|object|varchar|char|value|val|input|data|await|new|this|self|args?|pw|pwd|pass|env|config|option|options)$/i;

/** A name and what joins it to its value. */
interface Assignment extends SecretName {
  name: string;
  /** The line up to the name. */
  lead: string;
  separator: string;
}

/** Values of variables, fields, flags, headers and query parameters whose names say that they are secret. */
export const assignments: Detector = {
  starts: ['pass', 'pwd', 'secret', 'token', 'key', 'auth', 'credential'],
  pattern: NAME_END,
  read(match, spans) {
    const text = match.input;
    const nameEnd = match.index + match[0].length;
    const field = matchAt(text, VALUE_FIELD, nameEnd);
    const separator = (field ?? matchAt(text, SEPARATOR, nameEnd))?.[0];
    if (separator === undefined) return;
    const nameStart = startOfName(text, match.index);
    const name = text.slice(nameStart, nameEnd);
    const isSpaced = separator.trim() === '';
    if (isSpaced && !name.startsWith('-') && !isShouted(name) && !name.includes('_') && name !== 'password')
      return;
    if (name === 'PASS' && !separator.includes('=')) return;
    const secret = secretName(name);
    if (!secret) return;
    const lead = textBefore(text, nameStart, 80);
    if (field && !/(?:name|key)["']?[ ]?[:=][ ]?["']?$/i.test(lead)) return;
    const assignment = { ...secret, name, lead, separator: field ? ': ' : separator };
    const span = readValue(text, nameEnd + separator.length, assignment);
    if (span) spans.push(span);
    return span?.end;
  },
};

function startOfName(text: string, from: number): number {
  let start = from;
  while (start > 0 && from - start < 60 && /[\w-]/.test(text.charAt(start - 1))) start--;
  // In JSON-escaped text, the n of a line break is not part of the name.
  if (start < from && /^\\[nrt]/.test(text.slice(start - 1, start + 1))) start++;
  // Nor is the sign of a removed line in a diff.
  if (text[start] === '-' && text[start + 1] !== '-' && (start === 0 || text[start - 1] === '\n')) start++;
  return start;
}

function readValue(text: string, from: number, assignment: Assignment): Span | undefined {
  const opening = matchAt(text, OPENING_QUOTE, from);
  const start = from + (opening?.[0].length ?? 0);
  const value = opening ? quotedValue(text, start, opening[1] ?? '') : bareValue(text, start, assignment);
  if (!value || isPlaceholder(value) || value.startsWith('-----BEGIN')) return undefined;
  const isSample = !opening && value.length >= BARE_SAMPLE_LENGTH - 4;
  const end = start + value.length;
  const isSecret = opening
    ? isSecretLiteral(value, assignment)
    : isSecretBareValue(value, text.slice(end, end + 4), assignment);
  if (!isSecret) return undefined;
  const rest = isSample ? (matchAt(text, REST_OF_VALUE, end)?.[0] ?? '') : '';
  return { start, end: end + rest.length, kind: assignment.kind };
}

/** Up to the closing quote. Without one, the text was cut off or the quote closed something else. */
function quotedValue(text: string, start: number, quote: string): string {
  const limit = Math.min(text.length, start + MAX_VALUE_LENGTH);
  for (let i = start; i < limit && text[i] !== '\n' && text[i] !== '\r'; i++) {
    if (text.startsWith(quote, i)) return text.slice(start, i);
    if (text[i] === '\\' && quote.length === 1 && text[i + 1] !== '\n' && text[i + 1] !== '\r') i++;
  }
  return matchAt(text, /\w[\w+/=.~-]{5,8192}/y, start)?.[0] ?? '';
}

function bareValue(text: string, start: number, { lead, name }: Assignment): string {
  const value = matchAt(text, BARE_VALUE, start)?.[0] ?? '';
  if (/[?&;]$/.test(lead)) return value.split(/[&;#)<>]/, 1)[0] ?? '';
  const own = value.split(isShouted(name) ? /&&|<\// : /[&;,][\w-]{1,40}=|&&|<\//, 1)[0] ?? '';
  let end = own.length;
  while (end > 0 && ',;)]}'.includes(own.charAt(end - 1))) end--;
  return /^[$%#]?[{[]/.test(own) ? own : own.slice(0, end);
}

function isSecretLiteral(value: string, assignment: Assignment): boolean {
  const { name, lead, separator, certain, kind } = assignment;
  // The quote closes a string that the name is part of, as in `"token=" + token + "&"`.
  if (/^\s*[+,.)\]};]\s|^[)\]},;]/.test(value)) return false;
  if (isSetInShell(assignment)) return !isLocation(value);
  if (describesSecret(name, value)) return false;
  if (separator.trim() === '') return name === 'PASSWORD' || (certain && looksGenerated(value));
  const isPlainAssignment = /(?<![=!])[:=]>?\s*$/.test(separator) && !/\? ?["']?$/.test(lead);
  if (!isPlainAssignment) return looksGenerated(value);
  if (kind === 'password') return certain || /^(?=.*\d)(?=.*[a-z])\S{6,}$/i.test(value);
  return (
    looksGenerated(value) ||
    (certain && value.length >= 8) ||
    (certain && value.length >= 6 && /\d/.test(value))
  );
}

function isSecretBareValue(value: string, following: string, assignment: Assignment): boolean {
  const { name, lead, separator, certain, kind } = assignment;
  const operator = separator.replace(/["'`\\\]]/g, '').trim();
  if (operator === '') return isSecretArgument(value, assignment);
  if (operator === '>')
    return lead.endsWith('<') && following.startsWith('</') && certain && !describesSecret(name, value);
  if (!/^[:?]?=>?$|^:$/.test(operator) || isLocation(value)) return false;
  if (isExpression(value)) return false;
  if (isSetInShell(assignment)) return !/^[,)]/.test(following) || looksGenerated(value);
  if (describesSecret(name, value)) return false;
  if (looksGenerated(value)) return true;
  if (!certain || CODE_WORD.test(value)) return false;
  const isIdentifier = /^[A-Za-z_]\w*$/.test(value);
  const isInList = /^[,)]|^ ?[}{|=]|^;(?!\w)/.test(following);
  if (separator === '=' && /[?&;]$/.test(lead)) return value.length >= 4;
  if (isIdentifier && (isInList || namesTheSecret(value, name))) return false;
  if (/^\d+$/.test(value)) return kind === 'password' && value.length >= 4;
  if (value.length >= 6 && /[\d!@#$%^&*]/.test(value)) return true;
  // A plain word counts only in a line of configuration: `password: swordfish`.
  const standsAlone = /^[\s+-]*(?:\w+\.)*$/.test(lead) && /^(?:$|[\r\n]|\\n| +#)/.test(following);
  if (!standsAlone || value.length < 4) return false;
  if (isShouted(name)) return operator === ':' && !isShouted(value);
  return (
    (operator === ':' || separator === '=') &&
    /^[a-z][a-z-]+$/.test(value) &&
    (kind === 'password' || value.length >= 10)
  );
}

/** `NAME=value` or `--name=value`, where even a plain word is a literal. */
function isSetInShell(assignment: Assignment): boolean {
  const { name, lead, separator, certain, kind } = assignment;
  if (!certain && kind !== 'token') return false;
  if (name.startsWith('--')) return separator === '=' || separator.trim() === '';
  return (
    (separator === '=' && isShouted(name)) ||
    (/^ ?= ?$/.test(separator) && /(?:\bexport |\$env:)$/i.test(lead))
  );
}

/** A value after a space: `--password x`, `ENV TOKEN x`, `login me password x`. */
function isSecretArgument(value: string, { name, lead, certain, kind }: Assignment): boolean {
  if (/^[-<[{(|]/.test(value) || isLocation(value) || isExpression(value)) return false;
  if (name === 'password') return /\blogin \S+ $/.test(lead) && /\bmachine /.test(lead);
  if (!name.startsWith('-')) {
    const isCommand = /\b(?:ENV|setenv|setx|set(?: -\w+)?) $/.test(lead);
    return isCommand && (certain || looksGenerated(value));
  }
  if (!certain && kind !== 'token') return looksGenerated(value);
  // Help text and prose name a flag too: "--token TOKEN", "pass --password to log in".
  const isProse =
    /^(?:[A-Z_]+|[A-Z][a-z]+|[a-z]{1,3}|flag|option|argument|when|with|from|instead|must|will|that|which|requires?|cannot|via|only)[.:]?$/;
  return !isProse.test(value) && !CODE_WORD.test(value) && !describesSecret(name, value);
}

/** Code that yields the secret, such as `os.environ[`, `read_token(`, `&token` or `Option<String>`. */
function isExpression(value: string): boolean {
  if (/^[([{<|>=]|^[!&*@:$-]{1,2}[A-Za-z_.]+$/.test(value)) return true;
  if (/^[!&*@$]?[A-Za-z_][\w$]*(?:(?:[?!]?\.|::|->)[A-Za-z_$#][\w$]*)*(?:!?\(|[[<{])/.test(value)) {
    return !/^\w{0,200}\d/.test(value) || !looksGenerated(value);
  }
  return (
    /^[!&*@$]?[A-Za-z_][\w$]*(?:(?:[?!]?\.|::|->)[A-Za-z_$#][\w$]*)+[!?]?$/.test(value) &&
    !looksGenerated(value)
  );
}

/** An identifier such as `hashed_password` or `newToken2`. */
function namesTheSecret(identifier: string, name: string): boolean {
  const words = wordsOf(identifier.replace(/(?<!\d)\d$/, ''));
  return (
    !/\d/.test(words.join('')) &&
    (words.includes(wordsOf(name).at(-1) ?? '') || secretName(identifier) !== undefined)
  );
}
