import { LRUCache } from 'lru-cache';
import { parse } from 'shell-quote';

export type CommandKind = 'test' | 'build' | 'lint' | 'program' | 'other';

export interface CommandDescription {
  /** The tool with its subcommand or script, such as `pytest`, `cargo test` or `npm run lint`. */
  runner: string;
  kind: CommandKind;
  /** The files, folders, packages or test ids that it was given. */
  targets: string[];
}

interface Step extends CommandDescription {
  /** Where a preceding `cd` led. */
  folder: string;
  /** Options that narrow the run to some tests or packages. */
  filters: string[];
  words: string[];
}

const words = (list: string): Set<string> => new Set(list.split(/\s+/));

const WRAPPERS = words(`npx bunx pnpx uvx time timeout nice nohup sudo env command exec xvfb-run cross-env
  dotenv stdbuf c8 nyc caffeinate do then if ! {`);
const WRAPPER_PAIRS =
  /^(?:(?:uv|poetry|pipenv|pdm|hatch|rye|pipx|conda|pixi|coverage) run|(?:npm|pnpm|yarn|bundle|mise|composer) (?:exec|dlx|x)|bun x|go tool)$/;
const WRAPPER_VALUE_OPTIONS = words(
  '-n -u -p -e --with --python --package --project --extra --group --env-file',
);
const SCRIPT_RUNNERS = words('npm pnpm yarn bun composer');
const TASK_RUNNERS = words(`make gmake just task rake mise gradle gradlew mvn mvnw sbt lein turbo nx bazel ant
  gulp grunt`);
const HAS_SUBCOMMAND = words(
  'go cargo dotnet swift deno mix stack cabal zig flutter dart next vite ng rails astro nuxt',
);
const INTERPRETERS = words(
  'node tsx ts-node nodemon python ruby php perl java bash sh zsh pwsh lua rscript julia',
);
const TOOLS: [CommandKind, Set<string>][] = [
  [
    'test',
    words(`pytest py.test unittest tox nox vitest jest mocha ava tap karma jasmine playwright cypress rspec
      phpunit pest ctest gotestsum bats prove busted`),
  ],
  [
    'lint',
    words(`eslint biome oxlint prettier stylelint ruff flake8 pylint mypy pyright black isort golangci-lint
      staticcheck gofmt rubocop shellcheck phpstan phpcs swiftlint ktlint clang-tidy pre-commit markdownlint
      svelte-check`),
  ],
  [
    'build',
    words(`tsc tsgo vue-tsc webpack rollup esbuild tsup parcel gcc g++ cc c++ clang clang++ rustc javac kotlinc
      swiftc ghc cmake ninja meson msbuild xcodebuild`),
  ],
  ['program', words('uvicorn gunicorn flask streamlit fastapi air watchexec concurrently hugo jekyll')],
];
const KIND_BY_NAME: [CommandKind, RegExp][] = [
  ['test', /(?:^|[^a-z])(?:tests?|specs?|e2e|nextest|coverage|verify|ci)(?![a-z])/],
  ['lint', /lint|check|clippy|^vet$|fmt|format|analy[sz]e/],
  ['build', /build|compile|bundle|assemble|^package$|^tsc$|^all$/],
];
const PACKAGE_CHORES =
  words(`install i ci add remove rm uninstall update upgrade ls list view info why outdated
  audit publish pack link init create config cache version login whoami require help`);
const FILTER_OPTIONS =
  words(`-k -m -t -g -p -run -skip --grep --filter -F --testNamePattern --test-name-pattern
  --tests --test --package --project --workspace --prefix --dir --cwd -C -pl --bin --deselect --ignore`);
const FILTER_FLAG = /^(?:--(?:lf|last-failed|lib|doc|changed|onlyChanged|collect-only|no-run|list)$|-Dtest=)/;
const VALUE_OPTIONS = words(`-o -c -n -j -r -W -I --config --reporter --tb --maxfail --timeout -timeout -count
  -tags --features --format --import --require --loader --outDir --target --port -cp`);
const LONGEST_COMMAND = 4000;

/** What a command line runs. Of several commands, the one whose failure says most about the code. */
export function describeCommand(line: string): CommandDescription {
  const { runner, kind, targets } = mainStep(parseSteps(line));
  return { runner, kind, targets: [...targets] };
}

/** Whether the later run repeats or covers every check of the earlier one. */
export function supersedes(laterLine: string, earlierLine: string): boolean {
  if (laterLine.trim() === earlierLine.trim()) return true;
  const later = parseSteps(laterLine);
  const earlier = parseSteps(earlierLine);
  const checks = earlier.filter((step) => step.kind !== 'other');
  const needed = checks.length > 0 ? checks : earlier;
  return needed.length > 0 && needed.every((step) => later.some((candidate) => covers(candidate, step)));
}

function covers(later: Step, earlier: Step): boolean {
  if (later.runner !== earlier.runner || later.folder !== earlier.folder) return false;
  if (earlier.kind === 'other') return later.words.join(' ') === earlier.words.join(' ');
  if (earlier.kind === 'program') return later.targets.join(' ') === earlier.targets.join(' ');
  if (!later.filters.every((filter) => earlier.filters.includes(filter))) return false;
  const wide = scopes(later);
  return scopes(earlier).every((scope) => wide.some((outer) => contains(outer, scope)));
}

/** Targets as paths, where the empty one is everything. Go takes subfolders only when given `/...`. */
function scopes({ runner, targets }: Step): string[] {
  const paths = targets.map((target) => target.replaceAll('\\', '/').replace(/^\.(?:\/|$)|\/$/g, ''));
  if (paths.length === 0) paths.push('');
  if (!runner.startsWith('go ')) return paths;
  return paths.map((path) => (path.endsWith('...') ? path.replace(/\/?\.{3}$/, '') : `${path}/.`));
}

function contains(outer: string, inner: string): boolean {
  return (
    outer === '' || outer === inner || (inner.startsWith(outer) && /[/:[]/.test(inner[outer.length] ?? ''))
  );
}

function mainStep(steps: readonly Step[]): CommandDescription {
  for (const kind of ['test', 'program', 'build', 'lint']) {
    const step = steps.findLast((candidate) => candidate.kind === kind);
    if (step) return step;
  }
  return steps[0] ?? { runner: '', kind: 'other', targets: [] };
}

/** Each open failure is compared with every later command. */
const recentSteps = new LRUCache<string, readonly Step[]>({
  max: 50,
  maxEntrySize: LONGEST_COMMAND,
  sizeCalculation: (_, line) => line.length + 1,
});

function parseSteps(line: string): readonly Step[] {
  const steps = recentSteps.get(line) ?? stepsOf(line);
  recentSteps.set(line, steps);
  return steps;
}

function stepsOf(line: string): Step[] {
  const steps: Step[] = [];
  let folder = '';
  for (const { words: command, piped } of splitCommands(line)) {
    const unwrapped = unwrap(command);
    const [name, first, second] = unwrapped;
    if (name === undefined) continue;
    if (name === 'cd' || name === 'pushd') folder = (first ?? '').replace(/^\.(?:\/|$)|\/$/g, '');
    else if (/^(?:ba|z)?sh$/.test(name) && /^-l?c$/.test(first ?? ''))
      steps.push(...parseSteps(second ?? ''));
    else {
      const step = { ...describeWords(unwrapped), folder, words: unwrapped };
      if (!piped || step.kind !== 'other') steps.push(step);
    }
  }
  return steps;
}

function splitCommands(line: string): { words: string[]; piped: boolean }[] {
  const text = line
    .slice(0, LONGEST_COMMAND)
    .replace(/<<-? ?(['"]?)(\w+)\1[^]*?(?:\n\2\b|$)/g, '')
    .replace(/\\\r?\n/g, ' ')
    .replace(/^[ \t]*#.*/gm, '')
    .replace(/\r?\n/g, ' ; ')
    .replace(/(?<= )[\d&](?=>)/g, '')
    // A backslash before a letter is a Windows separator, not an escape.
    .replace(/\\(?=[\w.])/g, '/');
  let current = { words: [] as string[], piped: false };
  const commands = [current];
  let redirected = false;
  for (const token of tokenize(text)) {
    if (typeof token === 'string' || 'pattern' in token) {
      if (!redirected) current.words.push(typeof token === 'string' ? token : token.pattern);
      redirected = false;
    } else if ('op' in token) {
      redirected = /^[<>]/.test(token.op);
      if (!redirected) commands.push((current = { words: [], piped: /^\|&?$/.test(token.op) }));
    }
  }
  return commands;
}

function tokenize(text: string): ReturnType<typeof parse> {
  try {
    return parse(text, (name) => `$${name}`);
  } catch {
    return text.split(/\s+/).filter(Boolean);
  }
}

function toolName(word: string): string {
  return word
    .slice(word.lastIndexOf('/') + 1)
    .toLowerCase()
    .replace(/\.(?:exe|cmd|bat)$|(?<=.)@.*/, '')
    .replace(/^(?:python[\d.]*|py)$/, 'python');
}

/** The command without the assignments and launchers in front of it. */
function unwrap(command: string[]): string[] {
  let at = 0;
  const skipOptions = (): void => {
    while (/^-|^\d+[smh]?$/.test(command[at] ?? ''))
      at += WRAPPER_VALUE_OPTIONS.has(command[at] ?? '') ? 2 : 1;
  };
  for (;;) {
    const [word = '', next = ''] = command.slice(at, at + 2);
    const name = toolName(word);
    if (/^\w+=/.test(word)) at++;
    else if (name === 'python' && next === '-m') at += 2;
    else if (SCRIPT_RUNNERS.has(name) && kindOfTool(next)) at++;
    else if (WRAPPER_PAIRS.test(`${name} ${next}`) || (WRAPPERS.has(name) && next)) {
      at += WRAPPERS.has(name) ? 1 : 2;
      skipOptions();
    } else return command.slice(at);
  }
}

function kindOfTool(name: string): CommandKind | undefined {
  return TOOLS.find(([, names]) => names.has(name))?.[0];
}

function kindOfName(name: string): CommandKind | undefined {
  return KIND_BY_NAME.find(([, pattern]) => pattern.test(name.toLowerCase()))?.[0];
}

function describeWords([path = '', ...rest]: string[]): Omit<Step, 'folder' | 'words'> {
  const name = toolName(path);
  const { operands, filters } = readArguments(rest);
  const step = (runner: string, kind: CommandKind, targets: string[]): Omit<Step, 'folder' | 'words'> => ({
    runner: runner.trim(),
    kind,
    targets,
    filters,
  });
  const [first = '', ...others] = operands;
  if (rest.some((word) => word === '--version' || word === '--help')) return step(name, 'other', []);

  const tool = kindOfTool(name);
  if (tool) return step(name, tool, /^(?:run|watch|check|test)$/.test(first) ? others : operands);
  if (name === 'node' && rest.includes('--test')) {
    const files = readArguments(rest.filter((word) => word !== '--test'));
    return { ...step('node --test', 'test', files.operands), filters: files.filters };
  }
  if (SCRIPT_RUNNERS.has(name)) {
    if (!first || PACKAGE_CHORES.has(first)) return step(`${name} ${first}`, 'other', others);
    const [script = '', ...targets] = /^run(?:-script)?$/.test(first) ? others : operands;
    if (script === 'test' || script === 't') return step(`${name} test`, 'test', targets);
    return step(`${name} run ${script}`, kindOfName(script) ?? 'program', targets);
  }
  if (TASK_RUNNERS.has(name)) {
    const tasks = operands.filter((word) => !/^(?:run|clean)$|=/.test(word));
    const kind = tasks.map(kindOfName).findLast(Boolean);
    const runs = /^(?:run|dev|start|serve)$/.test(operands.at(-1) ?? '');
    return step(`${name} ${tasks.join(' ')}`, kind ?? (runs ? 'program' : 'build'), []);
  }
  if (HAS_SUBCOMMAND.has(name)) {
    const runs = /^(?:run|dev|start|serve|server|watch|task|)$/.test(first);
    return step(`${name} ${first}`, kindOfName(first) ?? (runs ? 'program' : 'other'), others);
  }
  if (INTERPRETERS.has(name)) {
    const inline = !first || /^(?:-[ecp]?|--eval)$/.test(rest[0] ?? '');
    if (inline) return step(name, 'other', []);
    return step(
      name,
      kindOfName(toolName(first)) === 'test' || others[0] === 'test' ? 'test' : 'program',
      operands,
    );
  }
  const isLocal = path.includes('/') && !/^(?:\/(?:usr|bin|sbin|opt)\/|~)/.test(path);
  return isLocal ? step(path, kindOfName(name) ?? 'program', operands) : step(name, 'other', operands);
}

function readArguments(list: string[]): { operands: string[]; filters: string[] } {
  const operands: string[] = [];
  const filters: string[] = [];
  for (let i = 0; i < list.length; i++) {
    const word = list[i] ?? '';
    const [option = ''] = word.split('=', 1);
    if (!word.startsWith('-')) operands.push(word);
    else if (FILTER_FLAG.test(word)) filters.push(word);
    else if (FILTER_OPTIONS.has(option)) filters.push(option === word ? `${word}=${list[++i] ?? ''}` : word);
    else if (VALUE_OPTIONS.has(word)) i++;
  }
  return { operands, filters };
}
