import assert from 'node:assert/strict';
import { join } from 'node:path';
import { describe, it } from 'mocha';
import { useEditor } from '../harness/index.mjs';

const crash = (message) => `function start() {\n  throw new Error('${message}');\n}\nstart();\n`;

describe('Restricted Mode', () => {
  const editor = useEditor({
    example: 'shop',
    git: true,
    restricted: true,
    settings: { 'triad.persona.codingStyle': 'My own style.' },
  });

  it("copies the code and the user's persona, but not the workspace's", async () => {
    assert.equal(await editor.evaluate(({ vscode }) => vscode.workspace.isTrusted), false);
    await editor.open('src/coupons.js', 15);
    const text = await editor.copyContext();
    assert.match(text, /function discountFor/);
    assert.match(text, /My own style\./);
    assert.doesNotMatch(text, /Money is whole cents/);
    assert.doesNotMatch(await editor.cli('assemble'), /Money is whole cents/);
  });

  it("takes the workspace's persona once it is trusted", async () => {
    await editor.command('workbench.trust.manage');
    await editor.page
      .locator('.workspace-trust-editor')
      .getByRole('button', { name: /^Trust(?! Parent)/ })
      .first()
      .click();
    await editor.evaluate(({ vscode, waitFor }) => waitFor('trust', () => vscode.workspace.isTrusted));
    assert.match(await editor.copyContext(), /Money is whole cents/);
  });
});

describe('a multi-root workspace', () => {
  const editor = useEditor({
    folders: ['web', 'api'],
    files: {
      'web/page.js': 'export const title = "Shop";\n',
      'api/main.js': crash('the api is down'),
      'api/.vscode/settings.json': JSON.stringify({ 'triad.persona.rules': ['Version every endpoint.'] }),
    },
  });

  it("applies a folder's rules to its own files only", async () => {
    await editor.open('web/page.js');
    assert.doesNotMatch(await editor.copyContext(), /Version every endpoint/);
    await editor.open('api/main.js');
    assert.match(await editor.copyContext(), /Version every endpoint/);
  });

  it('finds the code of a failure in the second folder', async () => {
    await editor.command('workbench.action.closeAllEditors');
    await editor.terminal.run('cd api');
    await editor.terminal.run('node main.js');
    const text = await editor.copyContext();
    assert.match(text, /Error: the api is down/);
    assert.match(text, /function start\(\)/);
  });
});

describe('a window with no folder', () => {
  const editor = useEditor({ noFolder: true, files: { 'loose.js': crash('a loose file failed') } });

  it('leaves the clipboard alone while there is nothing to send', async () => {
    await editor.evaluate(({ vscode }) => vscode.env.clipboard.writeText('mine'));
    await editor.palette('Triad: Copy Assembled Context');
    await editor.statusBar.filter({ hasText: 'nothing to copy yet' }).waitFor();
    assert.equal(await editor.clipboard(), 'mine');
  });

  it('copies an open file and its failure', async () => {
    await editor.open('loose.js');
    await editor.terminal.run('node loose.js');
    const text = await editor.copyContext();
    assert.match(text, /Error: a loose file failed/);
    assert.match(text, /function start\(\)/);
    assert.ok(text.includes(join(editor.root, 'loose.js')));
    assert.doesNotMatch(editor.log(), /\[(error|warning)\]/);
  });
});
