import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { before, describe, it } from 'mocha';
import { get_encoding } from 'tiktoken';
import { useEditor, waitFor } from '../harness/index.mjs';

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');
const HTML_NAME = '<img src=x onerror=alert(1)>.js';
const HTML_LOG = '<img src=x onerror=alert(2)><b>bold</b>';
const BUG = 'Math.round(subtotal / 100) + coupon.percent';

const tokensOf = (text) => get_encoding('o200k_base').encode_ordinary(text).length;

describe('the attention panel', () => {
  const editor = useEditor({
    example: 'shop',
    git: true,
    files: { 'html.cjs': `console.error(${JSON.stringify(`Error: ${HTML_LOG}`)});\nprocess.exit(1);\n` },
  });
  let panel;
  const row = (name, zone) =>
    (zone ? panel.getByRole('region', { name: zone }) : panel)
      .locator('.row-head')
      .filter({ has: panel.locator('.title', { hasText: name }) })
      .first();
  const press = async (verb, name) => {
    await row(name).hover();
    await row(name)
      .getByRole('button', { name: `${verb} ${name}`, exact: true })
      .click();
  };
  const showTab = (name) => panel.getByRole('tab', { name }).click();
  const copy = () => editor.copied(() => panel.getByRole('button', { name: 'Copy', exact: true }).click());
  const inFront = () =>
    editor.page.locator('iframe.webview.ready:visible').contentFrame().frameLocator('#active-frame');
  const scrolled = () => panel.getByRole('tabpanel').evaluate((element) => element.scrollTop);
  const userSettings = () => JSON.parse(readFileSync(join(editor.userData, 'User/settings.json'), 'utf8'));
  const setBudget = async (tokens) => {
    await panel.getByLabel('Budget in tokens').fill(String(tokens));
    await panel.getByLabel('Budget in tokens').press('Enter');
    await panel.getByText(`of ${tokens.toLocaleString('en')} tokens`).waitFor();
  };

  before(async () => {
    await editor.palette('Triad: Show Attention');
    panel = editor.webview();
  });

  it('says what to do at first, and then follows the work', async () => {
    await panel.getByText('Nothing in play yet').waitFor();
    await editor.open('src/shipping.js');
    await editor.open('test/cart.test.js', 19);
    assert.equal(await editor.terminal.run('npm test'), 1);
    await row('npm test', 'Spotlight').waitFor();
    assert.match(await row('coupons.js', 'Spotlight').innerText(), /discountFor/);
    await editor.screenshot('panel-failure');
  });

  it('copies the text that it previews, and lists it as sent', async () => {
    await panel.getByLabel('Preview the exact text').click();
    const copied = await copy();
    assert.ok(copied.includes(BUG));
    await waitFor('the preview to match', async () => (await panel.locator('pre').textContent()) === copied);
    await panel.getByLabel('Preview the exact text').click();

    await showTab('Sent');
    await panel.getByRole('button', { name: /Clipboard/ }).click();
    assert.equal(await panel.locator('pre').textContent(), copied);
    await panel.getByLabel('Clear this list').click();
    await panel.getByText('Nothing sent yet').waitFor();
    await showTab('Context');
  });

  it('opens a row at its line', async () => {
    await row('coupons.js').click();
    await press('Open', 'discountFor');
    const place = ({ vscode }) => {
      const { document, selection } = vscode.window.activeTextEditor;
      return document.fileName.endsWith('coupons.js') && selection.active.line + 1;
    };
    const line = await waitFor('coupons.js to open', () => editor.evaluate(place));
    assert.ok(line >= 12 && line <= 17, `line ${line} is outside discountFor`);
    await row('coupons.js').click();
    await editor.open('test/cart.test.js', 19);
  });

  it('sends the typed question with Copy', async () => {
    assert.doesNotMatch(await copy(), /"private": true/);
    await panel.getByLabel('Your question').fill('Is package.json at fault?');
    await row('package.json', 'Spotlight').waitFor();
    assert.match(await copy(), /"private": true/);
    await panel.getByLabel('Your question').fill('');
    await row('package.json', 'Spotlight').waitFor({ state: 'detached' });
  });

  it('pins and mutes for every route to the clipboard, and still does after a reload', async () => {
    await editor.open('README.md');
    await editor.open('test/cart.test.js', 19);
    const readme = readFileSync(join(editor.root, 'README.md'), 'utf8').trim().split('\n').at(-1);
    assert.ok(!(await editor.copyContext()).includes(readme));
    await press('Pin', 'README.md');
    await row('README.md', 'Spotlight').waitFor();
    await press('Mute', 'coupons.js');
    await row('coupons.js', 'Left out').waitFor();
    const steered = await editor.copyContext();
    assert.ok(steered.includes(readme));
    assert.ok(!steered.includes(BUG));

    await editor.reload();
    await editor.terminal.run('npm test');
    await row('npm test', 'Spotlight').waitFor();
    await row('coupons.js', 'Left out').getByText('Muted').waitFor();
    assert.ok((await copy()).includes(readme));
    await press('Unpin', 'README.md');
    await row('README.md', 'Spotlight').waitFor({ state: 'detached' });
    await press('Unmute', 'coupons.js');
    await row('coupons.js', 'Spotlight').waitFor();
    assert.ok((await copy()).includes(BUG));
  });

  it('works by keyboard, and keeps the focus on a row that moves', async () => {
    const focused = panel.locator('.row-main:focus');
    await row('coupons.js').locator('.row-main').press('m');
    await row('coupons.js', 'Left out').waitFor();
    assert.match(await focused.innerText(), /coupons\.js/);
    await editor.page.keyboard.press('m');
    await row('coupons.js', 'Spotlight').waitFor();
    for (const key of ['ArrowRight', 'ArrowDown', 'Enter']) await editor.page.keyboard.press(key);
    await panel.getByRole('rowheader', { name: 'Relevance' }).waitFor();
  });

  it('redraws while the budget is dragged, and saves it as a user setting on release', async () => {
    const whole = await copy();
    const { mouse } = editor.page;
    const { x, y, width, height } = await panel.getByRole('slider').boundingBox();
    await mouse.move(x + width * 0.68, y + height / 2);
    await mouse.down();
    await mouse.move(x + 6 + ((width - 12) * 4) / 22, y + height / 2, { steps: 8 });
    await panel.getByText('of 300 tokens').waitFor();
    assert.equal(userSettings()['triad.budget.tokens'], undefined);
    await mouse.up();
    await waitFor('the setting', () => userSettings()['triad.budget.tokens'] === 300);

    const short = await editor.copyContext();
    assert.ok(tokensOf(whole) > 300);
    assert.ok(tokensOf(short) <= 300 && tokensOf(short) > 150, short);
    assert.equal(editor.git('status', '--porcelain'), '');
    await setBudget(4000);
  });

  it('overrides the mode', async () => {
    await panel.getByLabel('Mode', { exact: true }).selectOption('conversational');
    await waitFor('the setting', () => userSettings()['triad.attention.mode'] === 'conversational');
    assert.ok(!(await copy()).includes(BUG));
    await panel.getByLabel('Mode', { exact: true }).selectOption('auto');
    await row('coupons.js', 'Spotlight').waitFor();
  });

  it("changes the workspace's budget where the workspace sets one", async () => {
    await editor.evaluate(({ vscode }) =>
      vscode.workspace.getConfiguration().update('triad.budget.tokens', 900),
    );
    await panel.getByText('of 900 tokens').waitFor();
    await setBudget(2000);
    assert.match(
      readFileSync(join(editor.root, '.vscode/settings.json'), 'utf8'),
      /"triad.budget.tokens": 2000/,
    );
    assert.equal(userSettings()['triad.budget.tokens'], undefined);
  });

  it('searches the archive and attaches a hit', async () => {
    const content = 'Quokka decided that coupons never stack.';
    await editor.evaluate(({ triad }, note) => triad.add('cold', note), { content });
    assert.ok(!(await copy()).includes(content));
    await showTab('Archive');
    await panel.getByRole('searchbox').fill('quokka');
    await panel.locator('mark').first().waitFor();
    await panel.getByRole('button', { name: /^Attach / }).click();
    await panel.getByText('Goes with the next context').waitFor();
    await showTab('Context');
    assert.ok((await copy()).includes(content));
  });

  it('shows a file name and a log line full of HTML as text', async function () {
    if (process.platform === 'win32') return this.skip();
    assert.ok(existsSync(editor.write(HTML_NAME, 'export const shown = 1;\n')));
    await editor.open(HTML_NAME);
    await editor.terminal.run('node html.cjs');
    await row(HTML_NAME).waitFor();
    await row(HTML_LOG).waitFor();
    assert.ok((await panel.locator('pre').textContent()).includes(HTML_LOG));
    assert.equal(await panel.locator('img').count(), 0);
  });

  it('gives axe-core nothing serious in any tab or theme', async () => {
    await panel.locator('body').evaluate((_, source) => void (0, eval)(source), AXE);
    const marks = { Sent: '.delivery', Archive: '.hit', Persona: '.entry', Context: '.cell' };
    const found = [];
    for (const theme of ['light', 'high-contrast', 'dark']) {
      await editor.theme(theme);
      await panel.locator(`body.vscode-${theme}`).waitFor();
      for (const [tab, mark] of Object.entries(marks)) {
        await showTab(tab);
        await panel.locator(mark).first().waitFor();
        const { violations } = await panel.locator('body').evaluate(() => globalThis.axe.run());
        for (const { id, impact, nodes } of violations)
          if (impact === 'serious' || impact === 'critical')
            found.push(`${theme} ${tab} ${id}: ${nodes[0].html}`);
      }
      await editor.screenshot(`panel-${theme}`);
    }
    assert.deepEqual(found, []);
  });

  it('says when capture is paused, and resumes it', async () => {
    await editor.command('triad.pauseCapture');
    await panel.getByRole('button', { name: 'Resume Capture' }).click();
    await panel.getByRole('slider').waitFor();
  });

  it('redraws without scrolling or taking the focus', async () => {
    await panel.getByRole('tabpanel').evaluate((element) => element.scrollTo(0, 120));
    await editor.page.locator('.editor-instance .view-lines').click();
    await editor.evaluate(({ triad }) => triad.add('hot', { content: 'A late note.', priority: 'pinned' }));
    await row('A late note.').waitFor();
    assert.equal(await scrolled(), 120);
    assert.equal(await editor.page.locator('.editor-instance .monaco-editor.focused').count(), 1);
  });

  it('keeps the question and the scroll while it is hidden', async () => {
    await panel.getByLabel('Your question').fill('Is package.json at fault?');
    await row('package.json', 'Spotlight').waitFor();
    await panel.getByRole('tabpanel').evaluate(async (element) => {
      element.scrollTo(0, 90);
      await new Promise((done) => element.addEventListener('scroll', done));
    });
    await editor.command('workbench.view.explorer');
    await editor.page.locator('iframe.webview.ready').waitFor({ state: 'hidden' });
    await editor.command('triad.showAttention');
    assert.equal(await panel.getByLabel('Your question').inputValue(), 'Is package.json at fault?');
    assert.equal(await scrolled(), 90);
  });

  it('opens in an editor tab, with the text beside the ranking', async () => {
    await editor.command('workbench.action.closeSidebar');
    await editor.palette('Triad: Open Attention in an Editor Tab');
    const tab = inFront();
    await tab.locator('.cell').first().waitFor();
    await editor.command('workbench.action.toggleMaximizeEditorGroup');
    await tab.getByText('<triad-context>').waitFor();
    await editor.screenshot('panel-tab');
  });

  it('opens the walkthrough, and logs no error', async () => {
    await editor.palette('Triad: Get Started');
    await editor.page.getByText('See what is sent, and why').first().click();
    const picture = inFront().getByAltText('The attention panel');
    await waitFor("the step's picture", () => picture.evaluate((image) => image.naturalWidth));
    await editor.screenshot('panel-walkthrough');
    assert.doesNotMatch(editor.log(), /\[error\]/);
  });
});
