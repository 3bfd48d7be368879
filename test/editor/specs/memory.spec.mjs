import assert from 'node:assert/strict';
import { describe, it } from 'mocha';
import { useEditor, waitFor } from '../harness/index.mjs';

const report = (name, field) =>
  [
    "const { readFile } = require('node:fs/promises');",
    `async function ${name}() {`,
    "  const text = readFile('package.json', 'utf8');",
    `  console.log(text.split('\\n').${field});`,
    '}',
    `${name}();\n`,
  ].join('\n');

describe('memory', () => {
  const editor = useEditor({
    git: true,
    files: {
      'package.json': '{ "name": "reports" }\n',
      'pnpm-lock.yaml': "lockfileVersion: '9.0'\n",
      'count.js': report('countLines', 'length'),
      'tools/first.js': `// Prints the first line.\n\n${report('firstLine', 'at(0)')}`,
      'other.js': 'const cart = undefined;\nconsole.log(cart.total);\n',
    },
  });
  const hint = () => editor.page.locator('.statusbar-item', { hasText: 'fixed before' });
  const shownText = (part) =>
    waitFor(`a document with "${part}"`, async () =>
      (
        await editor.evaluate(({ vscode }) =>
          vscode.window.visibleTextEditors.map(({ document }) => document.getText()),
        )
      ).find((text) => text.includes(part)),
    );

  it('remembers the edit between a failure and a pass', async () => {
    await editor.open('count.js', 3);
    assert.equal(await editor.terminal.run('node count.js'), 1);
    assert.match(await editor.copyContext(), /text\.split is not a function/);
    await editor.evaluate(async ({ vscode, uri }) => {
      const edit = new vscode.WorkspaceEdit();
      edit.insert(uri('count.js'), new vscode.Position(2, '  const text = '.length), 'await ');
      await vscode.workspace.applyEdit(edit);
      await vscode.workspace.saveAll();
    });
    assert.equal(await editor.terminal.run('node count.js'), 0);
    await waitFor('the fix', async () =>
      /await readFile/.test(await editor.cli('search', '--json', 'TypeError: text.split is not a function')),
    );
  });

  it('offers nothing for another error', async () => {
    assert.equal(await editor.terminal.run('node other.js'), 1);
    assert.doesNotMatch(await editor.copyContext(), /Fixed before/);
    assert.equal(await hint().count(), 0);
  });

  it('offers the fix when the same error shows in another file', async () => {
    assert.equal(await editor.terminal.run('node tools/first.js'), 1);
    await hint().click();
    assert.match(await shownText('count.js'), /^\+ {2}const text = await readFile/m);
    await editor.command('workbench.action.closeAllEditors');
  });

  it('points the agent at the fix', async () => {
    const text = await editor.copyContext();
    assert.match(text, /Fixed before: the archive has a fix/);
    const [, id] = /triad show (\w+)/.exec(text);
    assert.match(await editor.cli('show', id), /await readFile/);
  });

  it('offers it as a code action on the failing line', async () => {
    await editor.open('tools/first.js', 6);
    const titlesAt = (line) =>
      editor.evaluate(async ({ vscode, uri }, at) => {
        const where = [uri('tools/first.js'), new vscode.Range(at - 1, 0, at - 1, 0)];
        const actions = await vscode.commands.executeCommand('vscode.executeCodeActionProvider', ...where);
        return actions.map(({ title }) => title);
      }, line);
    assert.ok((await titlesAt(6)).includes('Fixed before: show the fix'));
    assert.ok(!(await titlesAt(1)).includes('Fixed before: show the fix'));
  });

  it('offers it in the panel', async () => {
    await editor.palette('Triad: Show Attention');
    const card = editor.webview().getByRole('region', { name: 'Fixed before' });
    await card.getByRole('button', { name: 'Show Fix' }).click();
    await shownText('+  const text = await readFile');
    await editor.screenshot('memory-fixed-before');
  });

  it('says where the work stopped', async () => {
    await editor.palette('Triad: Resume Work');
    assert.match(await shownText('node tools/first.js'), /count\.js/);
    await editor.screenshot('memory-resume');
  });

  it('raises what was pinned, until learned attention is reset', async () => {
    await editor.open('other.js');
    const use = async () =>
      JSON.parse(await editor.cli('assemble', '--json')).items.find(({ id }) =>
        id.startsWith('file:other.js'),
      ).signals.use;
    await editor.palette('Triad: Pin File');
    await waitFor('the rise', async () => (await use()) > 1);
    await editor.palette('Triad: Reset Learned Attention');
    await waitFor('the reset', async () => (await use()) === 1);
  });

  it('adds a suggested rule to the persona only once it is accepted', async () => {
    assert.doesNotMatch(await editor.copyContext(), /pnpm/);
    await editor.palette('Triad: Suggest Persona Rules');
    await editor.pick('pnpm');
    await editor.pick('Accept');
    await waitFor('the rule', async () => /pnpm/.test(await editor.copyContext()));
  });
});
