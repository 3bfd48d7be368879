import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'mocha';
import { useEditor, waitFor } from '../harness/index.mjs';

describe('commands', () => {
  const editor = useEditor({
    example: 'shop',
    git: true,
    files: {
      '.vscode/settings.json': '{}',
      '.env': 'A=1\n',
      'notes.txt': 'first note\nsecond note\nthird note\n',
    },
  });
  const context = () => editor.evaluate(async ({ triad }) => (await triad.assemble()).text);
  const state = () => editor.evaluate(({ triad }) => triad.state());
  const toast = (text) =>
    editor.page.locator('.notifications-toasts .notification-list-item', { hasText: text });
  const status = (text) => editor.statusBar.filter({ hasText: text }).waitFor();
  const userSettings = () => JSON.parse(readFileSync(join(editor.userData, 'User/settings.json'), 'utf8'));

  it('walks a newcomer through the persona, which the command line then has too', async () => {
    await editor.palette('Triad: Edit Persona');
    await editor.answer('(1/6)', 'A pastry chef who codes.');
    await editor.answer('(2/6)', '');
    await editor.answer('(3/6)', '');
    await editor.answer('(4/6)', 'pnpm, zod');
    await editor.answer('(5/6)', '');
    await editor.answer('(6/6)', 'Weigh in grams.');
    await editor.pick('Weigh in grams.');
    await editor.answer('Edit the rule', 'Weigh in whole grams.');
    await editor.quickInput.getByText('Weigh in whole grams.').waitFor();
    await editor.screenshot('persona');
    await editor.pick('Done');
    assert.deepEqual(userSettings()['triad.persona.preferredLibraries'], ['pnpm', 'zod']);
    assert.deepEqual(userSettings()['triad.persona.rules'], ['Weigh in whole grams.']);
    assert.match(await editor.copyContext(), /A pastry chef who codes\./);
    assert.match(await editor.cli('assemble'), /Weigh in whole grams\./);
  });

  it("applies a language's persona to that language only", async () => {
    await editor.configure({ '[javascript]': { 'triad.persona.rules': ['Use JSDoc types.'] } });
    await editor.open('notes.txt');
    assert.doesNotMatch(await context(), /JSDoc/);
    await editor.open('src/shipping.js');
    assert.match(await context(), /Use JSDoc types\./);
  });

  it('pins a selection and a file beyond their tabs, and unpins them', async () => {
    await editor.open('notes.txt', 2, 2);
    await editor.palette('Triad: Pin Selection');
    await status('pinned the selection');
    await editor.open('src/shipping.js');
    await editor.palette('Triad: Pin File');
    await status('pinned the file');
    await editor.command('workbench.action.closeAllEditors');
    assert.match(await context(), /second note/);
    assert.match(await context(), /FREE_FROM = 5000/);

    await editor.palette('Triad: Unpin…');
    await editor.pick('notes.txt');
    await editor.pick('shipping.js');
    await editor.quickInput.getByRole('button', { name: 'OK' }).click();
    await status('unpinned 2');
    assert.deepEqual((await state()).hot.pins, []);
  });

  it('refuses to pin an excluded file, and says why', async () => {
    await editor.open('.env');
    await editor.palette('Triad: Pin File');
    await toast('.env is excluded').waitFor();
    await editor.command('workbench.action.closeAllEditors');
    await editor.command('notifications.clearAll');
  });

  it('copies for a question, and with the branch diff', async () => {
    const forQuestion = await editor.copied(async () => {
      await editor.palette('Triad: Copy Assembled Context for a Question…');
      await editor.answer('What will you ask', 'How does searchProducts match?');
    });
    assert.match(forQuestion, /function searchProducts/);
    editor.git('checkout', '-qb', 'feature');
    editor.write('notes.txt', 'a note from the branch\n');
    editor.git('commit', '-qam', 'Reword the notes');
    const withDiff = await editor.copied(() =>
      editor.palette('Triad: Copy Assembled Context with the Branch Diff'),
    );
    assert.match(withDiff, /^\+a note from the branch/m);
  });

  it('previews the context, and follows a new note', async () => {
    await editor.open('src/cart.js', 30);
    await editor.palette('Triad: Preview Context');
    await editor.palette('Triad: Add Note…');
    await editor.answer('Add a note', 'Only staging fails.');
    await editor.pick('For the work at hand');
    const preview = await waitFor('the preview', () =>
      editor.evaluate(({ vscode }) =>
        vscode.workspace.textDocuments
          .filter(({ uri }) => uri.scheme === 'triad-preview')
          .map((document) => document.getText())
          .find((text) => text.includes('Only staging fails.')),
      ),
    );
    assert.match(preview, /total\(\) \{/);
    await editor.screenshot('preview');
    await editor.command('workbench.action.closeAllEditors');
  });

  it('tells quietly of a terminal that it cannot capture, and takes its selection instead', async () => {
    await editor.evaluate(({ vscode }) =>
      vscode.window.createTerminal({ name: 'plain', shellPath: '/bin/sh' }).show(),
    );
    await editor.page.locator('.terminal-wrapper.active .xterm-screen').first().click();
    await editor.page.keyboard.type('echo "Error: disk $((6 * 7)) is full"\n');
    await status('terminal not captured');
    assert.equal(await toast('Triad').count(), 0);
    await editor.evaluate(({ vscode }) => vscode.env.clipboard.writeText('mine'));
    await editor.command('workbench.action.terminal.selectAll');
    await editor.palette('Triad: Add Terminal Selection');
    await status('added the terminal selection');
    assert.equal(await editor.clipboard(), 'mine');
    assert.match(await context(), /Error: disk 42 is full/);
    await editor.command('workbench.action.terminal.kill');
  });

  it('clears the hot tier at once, and the archive only when confirmed', async () => {
    await editor.palette('Triad: Clear a Tier…');
    await editor.pick('Hot');
    await status('cleared the hot tier');
    assert.doesNotMatch(await context(), /Only staging fails|disk 42/);

    await editor.evaluate(({ triad }) => triad.add('cold', { content: 'The oven needs ten minutes.' }));
    for (const [button, records] of [
      ['Cancel', 1],
      ['Delete Notes Only', 0],
    ]) {
      await editor.palette('Triad: Clear a Tier…');
      await editor.pick('Cold');
      await editor.dialog(button);
      if (records === 0) await status('cleared the cold tier');
      assert.equal((await editor.evaluate(({ triad }) => triad.read('cold'))).length, records);
    }
  });

  it('names an invalid setting once, and carries on', async () => {
    await editor.configure({ 'triad.budget.tokens': 'plenty' });
    await toast('triad.budget.tokens').waitFor();
    await editor.command('notifications.clearAll');
    assert.match(await editor.copyContext(), /pastry chef/);
    assert.equal(await toast('Triad').count(), 0);
    await editor.configure({ 'triad.budget.tokens': null });
  });

  it('records and sends nothing while paused, also after a reload', async () => {
    await editor.palette('Triad: Pause Capture');
    await status('Triad paused');
    await waitFor('the engine', async () => (await state()).paused);
    await editor.reload();
    await status('Triad paused');
    await editor.terminal.run('node -e "throw new Error(\'while paused\')"');
    await editor.palette('Triad: Copy Assembled Context');
    await toast('Triad is paused').waitFor();
    await assert.rejects(editor.cli('assemble'), /paused/);

    await editor.palette('Triad: Resume Capture');
    await editor.statusBar.filter({ hasNotText: 'paused' }).waitFor();
    await editor.terminal.run('node -e "throw new Error(\'after resuming\')"');
    const { commands } = await editor.evaluate(({ snapshot }) => snapshot());
    assert.equal(commands.length, 1);
    assert.match(await editor.copyContext(), /after resuming/);
  });
});
