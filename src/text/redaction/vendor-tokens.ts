import { eachMatch, type Span } from './span';

/** Formats that secretlint lacks, or knows only at one exact length. Each is a kind, a prefix and the rest. */
const FORMATS: [kind: string, prefix: string, rest: string][] = [
  ['stripe-key', '[sr]k_(?:live|test)_|whsec_', '[A-Za-z\\d]{16,}'],
  ['google-key', 'AIza', '[\\w-]{30,}'],
  ['google-token', 'ya29\\.|GOCSPX-', '[\\w.-]{20,}'],
  ['jwt', 'eyJ', '[\\w-]{8,2000}\\.[\\w-]{2,}\\.[\\w.-]*[\\w-]'],
  ['aws-key', 'A[KS]IA', '[A-Z\\d]{16}(?![A-Za-z\\d])'],
  ['anthropic-key', 'sk-ant-', '[\\w-]{20,}'],
  ['openai-key', 'sk-(?:proj|svcacct|admin)-', '[\\w-]{20,}'],
  ['api-key', 'sk-|xai-', '(?:or-v1-)?[A-Za-z\\d]{24,}'],
  ['github-token', 'gh[pousr]_|github_pat_', '\\w{30,}'],
  ['gitlab-token', 'gl(?:rt|dt|ptt)-', '[\\w-]{20,}'],
  ['huggingface-token', 'hf_', '[A-Za-z\\d]{34,}'],
  ['sendgrid-key', 'SG\\.', '[\\w-]{16,32}\\.[\\w-]{30,}'],
  ['pypi-token', 'pypi-AgE', '[\\w-]{40,}'],
  ['digitalocean-token', 'do[opr]_v1_', '[a-f\\d]{64}'],
  ['age-key', 'AGE-SECRET-KEY-', '[A-Z\\d]{50,}'],
];

const PREFIX = new RegExp(FORMATS.map(([, prefix]) => prefix).join('|'), 'g');
const PATTERNS = FORMATS.map(([kind, prefix, rest]) => ({
  kind,
  pattern: new RegExp(`(?:${prefix})${rest}`, 'y'),
}));
const WEBHOOK = /(?:discord(?:app)?\.com\/api\/webhooks\/\d{5,30}\/|api\.telegram\.org\/bot)([\w:-]{30,})/g;

/** Whether a token may start here: not inside a word, though it may follow an escape such as `\n` or `%20`. */
export function startsWord(text: string, index: number): boolean {
  const before = text.slice(Math.max(0, index - 8), index);
  return !/[A-Za-z\d]$/.test(before) || /(?:\\[nrt]|%[\dA-F]{2}|\[[\d;]*m)$/.test(before);
}

export function findVendorTokens(text: string, spans: Span[]): void {
  eachMatch(text, PREFIX, ({ index }) => {
    if (!startsWord(text, index)) return;
    for (const { kind, pattern } of PATTERNS) {
      pattern.lastIndex = index;
      if (!pattern.test(text)) continue;
      spans.push({ start: index, end: pattern.lastIndex, kind });
      PREFIX.lastIndex = pattern.lastIndex;
      return;
    }
  });
  eachMatch(text, WEBHOOK, ({ index, 0: whole, 1: secret = '' }) => {
    spans.push({ start: index + whole.length - secret.length, end: index + whole.length, kind: 'webhook' });
  });
}
