import { expect, it } from 'vitest';
import { readIntent, referentsOf } from '../../src/attention/intent';
import { prompts } from './fixtures/pointing-prompts.json';

const VIEW = {
  hasTrouble: true,
  isNearest: false,
  paths: ['test/cart.test.js', 'src/cart.js'],
  errors: ['AssertionError [ERR_ASSERTION]: -1800 == 180', 'takes ten percent off'],
  runners: ['npm test'],
  readCode: () => 'assert.equal(applyDiscount(200, 10), 180);',
};
const points = (prompt, view = {}) => {
  const intent = readIntent(prompt);
  return intent !== undefined && referentsOf(intent, { ...VIEW, ...view }).length > 0;
};

it('sees that most of the frozen prompts point at the editor, even in the middle of a conversation', () => {
  expect(prompts).toHaveLength(40);
  expect(prompts.filter((prompt) => points(prompt)).length).toBeGreaterThanOrEqual(36);
});

it.each([
  ...[
    'yes',
    'Yes please!',
    'ok, go ahead',
    'LGTM 👍',
    'no',
    'option 2',
    'commit and push',
    'yes, fix the error',
  ],
  ...['why is CI failing?', 'fix the failing checks on my PR', 'the pipeline is still red', '/compact'],
  'look at https://example.com/runs/1, it failed',
  "fix this: TypeError: Cannot read properties of undefined (reading 'x')",
  'help\nTraceback (most recent call last):\n  File "a.py", line 3, in <module>',
  'I get this error: cannot find module left-pad',
  'src/cart.js:4:2: undefined name',
  '<task-notification>The build failed</task-notification>',
  'fix it\n<triad-context>\nwhat the user pasted\n</triad-context>',
])('allows nothing at all for %j', (prompt) => expect(readIntent(prompt)).toBeUndefined());

it.each([
  'Add error handling to the importer',
  'It should fail when the name is empty',
  'What is this project about?',
  'Rename the package, and exit if the download fails',
  'explain this function:\n```js\nconst f = () => 1;\n```',
  'Update orders.js and the readme',
])('does not take %j for pointing', (prompt) => {
  expect(readIntent(prompt)).toBeDefined();
  expect(points(prompt, { isNearest: true })).toBe(false);
});

it.each([
  'yes, but the test still fails',
  'correct this function',
  'npm ci fails',
  'what does exit code 1 mean in my terminal?',
  'CI is green but it fails locally',
  '<ide_opened_file>The user opened a file.</ide_opened_file>\nfix it',
])('takes %j for pointing', (prompt) => expect(points(prompt)).toBe(true));

it('leaves "this" and "the bug" to the conversation when the editor has nothing nearer', () => {
  expect(points('explain this')).toBe(false);
  expect(points('explain this', { isNearest: true })).toBe(true);
  expect(points('fix the bug', { hasTrouble: false })).toBe(false);
  expect(points('fix the bug', { hasTrouble: false, isNearest: true })).toBe(true);
});

it('gets through hostile prompts', () => {
  for (const piece of ['a', ' ', '\n', '<a-b>', '<a-b></a-b>', 'this ', 'at ', 'Error', '.a:1', '`'])
    expect(points(`x${piece.repeat(50_000)}`)).toBe(false);
});
