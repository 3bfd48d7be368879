import assert from 'node:assert/strict';
import { describe, it } from 'mocha';
import { useEditor } from '../harness/index.mjs';

describe('activation', () => {
  const editor = useEditor({ files: { 'a.js': 'let a = 1;\n' } });

  it('shows one quiet status bar item and logs no error', async () => {
    assert.equal((await editor.statusBar.innerText()).trim(), 'Triad');
    assert.doesNotMatch(editor.log(), /\[error\]/);
  });
});
