import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { describe, it } from 'mocha';
import { useEditor, waitFor } from '../harness/index.mjs';

/** Runs `triad mcp`, and copies what it says to a file. */
const RECORDER = `
const [cli, log] = process.argv.slice(2);
const { stdout } = require('node:child_process').spawn(process.execPath, [cli, 'mcp'], { stdio: [0, 'pipe', 2] });
stdout.on('data', (data) => require('node:fs').appendFileSync(log, data)).pipe(process.stdout);
`;

describe("the tools, and the window's socket", () => {
  const editor = useEditor({ example: 'shop', git: true });
  const cli = async () =>
    join(await editor.evaluate(({ extension }) => extension.extensionPath), 'dist/cli.js');
  const invoke = (name, input) =>
    editor.evaluate(
      async ({ vscode }, name, input) => (await vscode.lm.invokeTool(name, { input })).content[0].value,
      name,
      input,
    );

  it('answers as language-model tools', async () => {
    await editor.open('test/cart.test.js');
    assert.equal(await editor.terminal.run('npm test'), 1);
    const context = await invoke('triad_context', {});
    assert.match(context, /6425/);
    assert.match(await invoke('triad_expand', { handle: /h\d{12}/.exec(context)[0] }), /This handle expires/);
    assert.match(await invoke('triad_remember', { text: 'Coupons follow the walrus accord.' }), /Saved/);
    assert.match(await invoke('triad_recall', { query: 'walrus' }), /written by an agent/);
    await assert.rejects(invoke('triad_recall', { query: ' ' }), /query: /);
  });

  it('answers an MCP client from this window, until capture is paused', async () => {
    const client = new Client({ name: 'test-agent', version: '1' });
    const where = { cwd: join(editor.root, 'src'), env: editor.env };
    await client.connect(
      new StdioClientTransport({ command: process.execPath, args: [await cli(), 'mcp'], ...where }),
    );
    const context = async () => (await client.callTool({ name: 'triad_context' })).content[0].text;
    try {
      assert.match(await context(), /From the user's editor.*6425/s);
      await waitFor('the delivery in the log', () => editor.log().includes('to test-agent (MCP)'));
      await editor.command('triad.pauseCapture');
      assert.match(await context(), /^Triad is paused/);
      await assert.rejects(invoke('triad_context', {}), /paused/);
      await editor.command('triad.resumeCapture');
    } finally {
      await client.close();
    }
  });

  it('does not offer them twice when the editor also starts the MCP server', async () => {
    const replies = editor.write('../replies.log', '');
    const recorder = editor.write('../recorder.cjs', RECORDER);
    const server = {
      command: process.execPath,
      args: [recorder, await cli(), replies],
      env: { TRIAD_HOME: editor.home },
    };
    editor.write('.vscode/mcp.json', JSON.stringify({ servers: { 'context-triad': server } }));
    const listed = async () => {
      await editor.evaluate(
        ({ vscode }) =>
          void vscode.commands.executeCommand('workbench.mcp.startServer', '*', { autoTrustChanges: true }),
      );
      return /"tools":\[./.exec(readFileSync(replies, 'utf8'))?.[0];
    };
    assert.equal(
      await waitFor('the server to list its tools', listed, { interval: 2000, timeout: 60_000 }),
      '"tools":[]',
    );
    const names = await editor.evaluate(({ vscode }) => vscode.lm.tools.map(({ name }) => name));
    assert.equal(names.filter((name) => name.includes('triad_')).length, 4);
  });
});
