import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { describe, it } from 'mocha';
import { useEditor, waitFor } from '../harness/index.mjs';

describe('@triad in the Chat view', () => {
  const editor = useEditor({
    example: 'shop',
    git: true,
    settings: { 'triad.persona.rules': ['Answer in one sentence'] },
    viewport: { width: 1280, height: 1000 },
    files: {
      '.env': 'INTERNAL_HOST=db-seven\n',
      'docs/policy.md': '# Policy\n\nReturns are free for ninety days.\n',
      'tools/levy.js': 'export function importLevy(cents) {\n  return cents * 0.0731;\n}\n',
    },
  });
  const shows = (text) => editor.page.locator('.interactive-response').getByText(text).last().waitFor();
  const idle = () =>
    waitFor(
      'the chat to be idle',
      async () => (await editor.page.locator('.chat-response-loading').count()) === 0,
    );
  /** Sends a message, waits for `expected` in the view, and gives the requests that the model got for it. */
  async function ask(query, replies, expected, send = editor.chat) {
    await idle();
    const before = (await editor.model.requests()).length;
    await editor.model.script(...replies);
    await send(query);
    await shows(expected);
    await idle();
    return (await editor.model.requests()).slice(before);
  }
  const textOf = ({ messages }) => messages.map(({ text }) => text).join('\n');

  it('gets the failure to the model, after the persona, with references and follow-ups', async () => {
    await editor.open('test/cart.test.js');
    assert.equal(await editor.terminal.run('npm test'), 1);
    const [request] = await ask('@triad why does this fail?', ['The coupon is off.'], 'The coupon is off.');
    assert.match(request.messages[0].text, /Answer in one sentence/);
    assert.match(request.messages.at(-1).text, /discountFor.*npm test.*6425.*why does this fail\?$/s);
    assert.deepEqual(request.tools, ['triad_expand', 'triad_recall']);
    await shows(/Used \d+ references?/);
    await editor.screenshot('chat-answer');

    await editor.page.getByText('Why this context?').click();
    await shows('The last answer was given');
    await editor.screenshot('chat-why');
  });

  it('remembers, and answers a tool call by the model', async () => {
    await ask('@triad /remember Coupons round down, by the walrus accord', [], 'Saved to the archive');
    const recall = { toolCall: { name: 'triad_recall', input: { query: 'walrus accord' } } };
    const [first, second] = await ask('@triad and before?', [recall, 'They round down.'], 'They round down.');
    assert.match(textOf(first), /why does this fail\?\nThe coupon is off\./);
    assert.doesNotMatch(textOf(first), /walrus/);
    assert.match(second.messages.at(-1).text, /by the walrus accord/);
  });

  it('recalls on request, and shows its context without a model', async () => {
    const [request] = await ask('@triad /recall walrus', ['By the accord.'], 'By the accord.');
    assert.match(textOf(request), /Coupons round down/);
    assert.deepEqual(await ask('@triad /recall zeppelins', [], 'no match'), []);
    assert.deepEqual(await ask('@triad /context', [], 'would be sent'), []);
  });

  it('honours attachments, behind the gate', async () => {
    const withFiles = (query) =>
      editor.evaluate(async ({ vscode, uri }, query) => {
        const attachFiles = [uri('docs/policy.md'), uri('.env')];
        await vscode.commands.executeCommand('workbench.action.chat.open', { query, attachFiles });
      }, query);
    const [request] = await ask('@triad what do these say?', ['Ninety days.'], 'Ninety days.', withFiles);
    assert.match(textOf(request), /Returns are free/);
    assert.doesNotMatch(textOf(request), /db-seven/);
    await shows('was left out: excluded');
  });

  it('fetches a symbol that the answer lacks, and goes on', async () => {
    const replies = ['I need to see `importLevy`.', 'It is about seven percent.'];
    const requests = await ask('@triad is duty charged?', replies, 'about seven percent');
    assert.deepEqual(
      requests.map((request) => textOf(request).includes('0.0731')),
      [false, true],
    );
    await editor.screenshot('chat-fetch');
  });

  it('can be cancelled, which leaves no turn behind', async () => {
    const last = async () => (await editor.model.requests()).at(-1);
    await editor.model.script({ hang: true });
    await editor.chat('@triad take your time');
    await waitFor('the request', async () => textOf(await last()).endsWith('take your time'));
    await editor.command('workbench.action.chat.cancel');
    const [next] = await ask('@triad still there?', ['Still here.'], 'Still here.');
    assert.doesNotMatch(textOf(next), /take your time/);
  });

  it('says plainly when consent or quota is lacking, or capture is paused', async () => {
    await ask('@triad one', [{ error: 'Denied', code: 'NoPermissions' }], 'Triad may not use Scripted');
    await ask('@triad two', [{ error: 'Over the limit', code: 'Blocked' }], 'no quota left');
    await editor.command('triad.pauseCapture');
    assert.deepEqual(await ask('@triad three', [], 'Triad is paused'), []);
    await editor.screenshot('chat-errors');
    await editor.command('triad.resumeCapture');
  });

  it('has archived the conversation once, and logged no error', async () => {
    const exported = await editor.evaluate(async ({ vscode, uri }) => {
      const file = uri('../exported-chat.json');
      await vscode.commands.executeCommand('workbench.action.chat.export', file);
      return file.fsPath;
    });
    assert.match(readFileSync(exported, 'utf8'), /The coupon is off/);
    await editor.cli('import', exported);
    const { sessions } = JSON.parse(await editor.cli('list', '--all-projects', '--json'));
    const chats = sessions.filter(({ agent }) => agent.endsWith('-chat'));
    assert.deepEqual(
      chats.map(({ agent, title }) => [agent, title]),
      [['triad-chat', 'why does this fail?']],
    );
    assert.equal(JSON.parse(await editor.cli('show', chats[0].id, '--json')).turns.length, 12);
    assert.doesNotMatch(editor.log(), /\[error\]/);
  });
});
