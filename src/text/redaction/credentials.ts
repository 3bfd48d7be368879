import { eachMatch, endOfMatch, matchAt, textBefore, type Span } from './span';
import { isPlaceholder, looksGenerated } from './values';

const URL_USER = /:\/\/([^\s/?#@:"'`<>\\]{0,200})(?::([^\s/"'`<>\\]{1,400}))?@(?=[\w[$%{-])/g;
const SIGNED_URL = /[?&](?:sig|[Ss]ignature|X-(?:Amz|Goog)-Signature|key)=([\w%+/=-]{16,2000})/g;
const SCHEME = /(?:[Bb]earer|[Bb]asic|[Tt]oken|Bot|ApiKey|Negotiate|NTLM) ([\w.~+/:-]{6,8192}={0,2})/g;
const COOKIE_HEADER = /[Cc]ookie\\?["']?: ?\\?["']?(?=[\w.-]{1,80}=)/g;
const COOKIE = /([\w.-]{1,80})=([^\s;"'\\]{0,4096})(?:; ?)?/y;
const SHORT_FLAG = / (-u|--user|--proxy-user|-p|-a)([ =]?)(\\?["']|)([^\s"'\\]{1,400})/g;
const SQL_PASSWORD = /(?:IDENTIFIED BY|identified by|with password) '([^'\r\n]{1,200})(?=')/g;

/** Secrets that are known by their place in a URL, a header or a command line. */
export function findCredentials(text: string, spans: Span[]): void {
  eachMatch(text, URL_USER, ({ index, 0: whole, 1: user = '', 2: password }) => {
    const end = index + whole.length - 1;
    if (password && password !== 'x-oauth-basic') {
      const isExample = /^(?:pass|password|pwd|token)$/i.test(password) || isPlaceholder(password);
      if (!isExample) spans.push({ start: end - password.length, end, kind: 'password' });
    } else if (user.length >= 20 && looksGenerated(user)) {
      spans.push({ start: index + 3, end: index + 3 + user.length, kind: 'token' });
    }
  });
  eachMatch(text, SIGNED_URL, (match) => {
    const [, value = ''] = match;
    if (looksGenerated(value)) spans.push(endOfMatch(match, value, 'key'));
  });
  eachMatch(text, SCHEME, (match) => {
    const [whole, value = ''] = match;
    const inHeader = /authorization\W{1,12}$/i.test(textBefore(text, match.index, 30));
    const isSecret = inHeader
      ? !isPlaceholder(value) &&
        (/[\d=]/.test(value) || !/token|credential|key|^[A-Z]?[a-z]{1,14}\.?$/i.test(value))
      : /^bearer/i.test(whole) && looksGenerated(value);
    if (isSecret) spans.push(endOfMatch(match, value, 'authorization'));
    else SCHEME.lastIndex = match.index + whole.length - Math.min(value.length, 10);
  });
  eachMatch(text, COOKIE_HEADER, () => {
    for (let pair; (pair = matchAt(text, COOKIE, COOKIE_HEADER.lastIndex));) {
      const [, name = '', value = ''] = pair;
      const start = pair.index + name.length + 1;
      if (looksGenerated(value)) spans.push({ start, end: start + value.length, kind: 'cookie' });
      COOKIE_HEADER.lastIndex = COOKIE.lastIndex;
    }
  });
  eachMatch(text, SHORT_FLAG, (match) => {
    const password = passwordOfFlag(match, textBefore(text, match.index, 300));
    if (password && !isPlaceholder(password)) spans.push(endOfMatch(match, password, 'password'));
    else SHORT_FLAG.lastIndex = match.index + 2;
  });
  eachMatch(text, SQL_PASSWORD, (match) => {
    const [, value = ''] = match;
    if (!isPlaceholder(value)) spans.push(endOfMatch(match, value, 'password'));
  });
}

/** A short flag means different things to different programs, so the command decides. */
function passwordOfFlag([, flag, gap, , value = '']: RegExpExecArray, lead: string): string | undefined {
  if (value.startsWith('-')) return undefined;
  const runs = (program: RegExp): boolean => program.test(lead.split(/[|;&]/).at(-1) ?? '');
  if (flag === '-a') return gap && runs(/\bredis-cli\b/) ? value : undefined;
  if (flag === '-p') {
    const takesPassword = gap
      ? runs(/\bsshpass$|\b(?:docker|podman|az|oc|cf|registry) login\b|\bmongo(?:sh|dump|restore)?\s/)
      : runs(/\b(?:mysql|mariadb)(?:dump|admin)?(?: |$)|\bsshpass$/);
    return takesPassword ? value : undefined;
  }
  if (!gap && !runs(/\bcurl\b/)) return undefined;
  const password = /^[\w.@${}-]*:(?!\/\/)(.+)/.exec(value)?.[1];
  // For containers, `-u` is a user and a group.
  const isGroup = /^\d+:\d+$|^(\w+):\1$/.test(value) || runs(/\b(?:docker|podman|git|date)\b(?!.*\bcurl\b)/);
  return isGroup && !runs(/\bcurl\b/) ? undefined : password;
}
