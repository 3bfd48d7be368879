import { eachMatch, type Span } from './span';
import { startsWord } from './vendor-tokens';

/**
 * The recommended rules that we drive, each with the prefix that wakes it. Those for URL credentials and
 * key blocks are left out: they report more than the secret, and our own cover them.
 */
const TRIGGERS: Record<string, string> = {
  npm: 'npm_',
  slack: 'xox[bpaor]-|xapp-|https://hooks\\.slack',
  groq: 'gsk_',
  linear: 'lin_api_',
  notion: 'ntn_',
  shopify: 'shp(?:pa|ca|at|ss)_',
  gitlab: 'glpat-',
  grafana: 'glc_|glsa_',
  '1password': 'ops_ey',
  'hashicorp-vault': 'hv[sbr]\\.',
  vercel: 'vc[piark]_',
  databricks: 'dapi',
  docker: 'dckr_pat_',
  figma: 'figd_',
};

const TRIGGER = new RegExp(`(?:${Object.values(TRIGGERS).join('|')})[\\w.+/=-]{16,1400}`, 'g');
const RULE_PREFIXES = Object.entries(TRIGGERS).map(([name, prefix]) => ({
  name,
  prefix: new RegExp(`^(?:${prefix})`),
}));

/** The part of a rule that is needed to run it without secretlint's asynchronous engine. */
interface Rule {
  meta: { id: string };
  create(
    context: { createTranslator(): () => string; report(finding: { range: [number, number] }): void },
    options: object,
  ): { file(source: { content: string }): void };
}

let rules: Rule[] | undefined;

/** Rules see only the candidate word, so no comment in the text can switch them off. */
export function findWithSecretlint(text: string, spans: Span[]): void {
  eachMatch(text, TRIGGER, ({ index, 0: content }) => {
    const name = RULE_PREFIXES.find(({ prefix }) => prefix.test(content))?.name;
    const before = spans.length;
    // npm exports dozens of variables that start like its tokens.
    if (startsWord(text, index) && !/^npm_[a-z]+_/.test(content)) {
      const report = ({ range }: { range: [number, number] }): void => {
        spans.push({ start: index + range[0], end: index + range[1], kind: `${name}-token` });
      };
      ruleNamed(name)
        ?.create({ createTranslator: () => () => '', report }, {})
        .file({ content });
    }
    if (spans.length === before) TRIGGER.lastIndex = index + Math.max(4, content.length - 200);
  });
}

function ruleNamed(name: string | undefined): Rule | undefined {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- loaded on first need, and synchronously
  rules ??= (require('@secretlint/secretlint-rule-preset-recommend') as { rules: Rule[] }).rules;
  return rules.find(({ meta }) => meta.id === `@secretlint/secretlint-rule-${name}`);
}
