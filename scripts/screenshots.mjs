// Takes the pictures for the README and the walkthrough from examples/shop, in a real editor.
import { join } from 'node:path';
import { openEditor, uninstallEditor } from '../test/editor/harness/index.mjs';
import { PROJECT } from '../test/editor/harness/programs.mjs';

const SIDEBAR_WIDTH = 400;
const target = (name) => join(PROJECT, 'media/screenshots', name);

/** Runs in the page. */
function isInSight(element, text) {
  const start = element.firstChild.data.indexOf(text);
  if (start < 0) return false;
  const range = element.ownerDocument.createRange();
  range.setStart(element.firstChild, start);
  range.setEnd(element.firstChild, start + text.length);
  return range.getBoundingClientRect().top < element.ownerDocument.documentElement.clientHeight;
}

const editor = await openEditor({
  example: 'shop',
  git: true,
  viewport: { width: 1120, height: 760 },
  settings: {
    'workbench.colorTheme': 'Dark Modern',
    'window.commandCenter': false,
    'workbench.layoutControl.enabled': false,
    'editor.minimap.enabled': false,
    'editor.fontSize': 13,
    'git.decorations.enabled': false,
    'triad.budget.tokens': 1000,
  },
});
try {
  const { page } = editor;
  await editor.open('src/catalog.js');
  await editor.open('README.md');
  await editor.open('test/cart.test.js', 19);
  await editor.terminal.run('npm test');
  // The test's output names the temporary folder.
  await editor.command('workbench.action.closePanel');
  await editor.command('triad.showAttention');
  const panel = editor.webview();
  const coupons = panel.locator('.spotlight .row-main', { hasText: 'coupons.js' });
  await coupons.waitFor();

  const sidebar = page.locator('.part.sidebar');
  const { x, width } = await sidebar.boundingBox();
  await page.mouse.move(x + width, 300);
  await page.mouse.down();
  await page.mouse.move(x + SIDEBAR_WIDTH, 300, { steps: 4 });
  await page.mouse.up();

  await page.mouse.move(0, 400);
  const box = await page.locator('iframe.webview.ready').boundingBox();
  await page.screenshot({ path: target('attention.png'), clip: { ...box, height: 480 } });

  await editor.command('workbench.action.closeSidebar');
  await editor.command('triad.openAttentionInEditor');
  await editor.command('workbench.action.toggleMaximizeEditorGroup');
  const frame = page.locator('iframe.webview.ready:visible');
  const tab = frame.contentFrame().frameLocator('#active-frame');
  await tab.locator('.cell').first().waitFor();
  await tab.locator('.row-main', { hasText: 'npm test' }).click();
  await page.mouse.move(0, 400);
  if (await tab.locator('.exact-text').evaluate(isInSight, editor.base))
    throw new Error('The picture would show a path of this machine.');
  await page.screenshot({
    path: target('panel.png'),
    clip: await page.locator('.part.editor').boundingBox(),
  });
} finally {
  await editor.close();
  await uninstallEditor();
}
