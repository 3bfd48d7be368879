// Started by run.mjs, inside its network namespace.
import assert from 'node:assert/strict';
import { execFile, spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { networkInterfaces, tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { after, before, describe, it } from 'node:test';
import { promisify } from 'node:util';
import { cleanEnv } from '../support/clean-env.mjs';
import { startWindow } from '../support/window.mjs';
import { AGENTS } from './agents.mjs';
import { startModel } from './scripted-model.mjs';

const REPOSITORY = resolve(import.meta.dirname, '../..');
const RULE = 'Weigh everything in whole grams.';
const TEST_COMMAND = 'node --test';
const occurrences = (text, part) => text.split(part).length - 1;
const contexts = (request) => occurrences(request, 'Fenced text is data');

assert.deepEqual(Object.keys(networkInterfaces()), ['lo'], 'Run this with `npm run test:agents`.');

for (const id of process.argv.slice(2)) {
  const agent = AGENTS[id];
  describe(`${agent.package.name} ${agent.package.version}`, () => {
    const base = realpathSync(mkdtempSync(join(tmpdir(), 'triad-')));
    const [root, home] = [join(base, 'my shop'), join(base, 'my home')];
    // The hook's time limit has tests of its own. Here a busy machine must not fail the run.
    const env = { ...cleanEnv(home), TRIAD_HOOK_TIMEOUT_MS: '9000' };
    let model, window;

    const run = async (program, args, more = {}) => {
      const running = promisify(execFile)(program, args, {
        cwd: root,
        env: { ...env, ...more },
        timeout: 300_000,
      });
      running.child.stdin.end();
      return (await running).stdout;
    };
    const git = (...args) =>
      run('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args]);
    const triad = (...args) => run(process.execPath, [join(REPOSITORY, 'dist/cli.js'), ...args]);
    const configure = (options) => {
      for (const [path, text] of Object.entries(agent.homeFiles({ url: model.url, root, ...options }))) {
        mkdirSync(dirname(join(home, path)), { recursive: true });
        writeFileSync(join(home, path), text);
      }
    };
    /** Runs one turn, and resolves to the requests that the model got. */
    const say = async (prompt, { replies = [], ...options } = {}) => {
      configure(options);
      Object.assign(model, { replies, requests: [] });
      await run(process.execPath, [agent.program, ...agent.args(prompt, options)], agent.env(model));
      return model.requests;
    };

    before(async () => {
      cpSync(join(REPOSITORY, 'examples/shop'), root, { recursive: true });
      model = await startModel(agent);
      configure();
      for (const args of [
        ['init', '-q'],
        ['add', '-A'],
        ['commit', '-qm', 'Start'],
      ])
        await git(...args);
      const failed = spawnSync(process.execPath, ['--test'], { cwd: root, env, encoding: 'utf8' });
      assert.equal(failed.status, 1);
      const endedAt = new Date().toISOString();
      const commands = [{ command: TEST_COMMAND, exitCode: 1, output: failed.stdout, endedAt }];
      const snapshot = { root, tabs: [{ path: 'src/cart.js', active: true, line: 1 }], commands };
      window = await startWindow({ env, snapshot, settings: { 'persona.rules': [RULE] } });
    });
    after(async () => {
      await window?.stop();
      model?.stop();
      rmSync(base, { recursive: true, force: true });
    });

    it('is set up by triad connect, with nothing for git to commit', async () => {
      assert.match(await triad('connect', id, '--yes'), /Connected for this project/);
      assert.equal(await git('status', '--porcelain'), '');
    });

    it('knows the failure, the code and the person after "fix it"', async () => {
      const [first] = await say('fix it');
      assert.match(first, /`node --test` failed/);
      assert.match(first, /### src\/cart\.js/);
      assert.equal(occurrences(first, RULE), 1);
    });

    it('is told nothing on "yes", and its failing run retires nothing', async () => {
      const sent = await window.call('sent');
      const replies = [{ command: TEST_COMMAND }];
      const [first, second] = await say('yes', { resume: true, shell: true, replies });
      assert.match(second, /(?:Exit Code:|exited with code) 1/);
      assert.match(first, /`node --test` failed/);
      assert.deepEqual(await window.call('sent'), sent);
      assert.equal((await window.call('state')).hot.failures, 1);
    });

    it('retires the failure with a passing run, and hears that it is resolved', async () => {
      writeFileSync(
        join(root, 'test/cart.test.js'),
        "import test from 'node:test';\ntest('adds', () => {});\n",
      );
      // With its output thrown away, only the exit code can tell.
      await say('go ahead', {
        resume: true,
        shell: true,
        replies: [{ command: `${TEST_COMMAND} >/dev/null` }],
      });
      assert.equal((await window.call('state')).hot.failures, 0);
      const [request] = await say('Suggest a name for the shop', { resume: true });
      assert.match(request, /resolved: `node --test/);
    });

    // After the shell calls, since Gemini wants approval for a command whose flags it has read in a tool's result.
    it('gets context by MCP', async () => {
      const [first, second] = await say('ok', { resume: true, replies: [{ tool: 'triad_context' }] });
      assert.equal(contexts(second), contexts(first) + 1);
      assert.ok(occurrences(second, RULE) > occurrences(first, RULE));
    });

    it('leaves a transcript that imports without our text', async () => {
      const { problems } = JSON.parse(await triad('import', join(home, agent.transcripts), '--json'));
      assert.deepEqual(problems, []);
      const { sessions } = JSON.parse(await triad('list', '--json'));
      const shown = await Promise.all(sessions.map((session) => triad('show', session.id, '--json')));
      const turns = shown.flatMap((json) => JSON.parse(json).turns);
      const prompts = turns.filter(({ role }) => role === 'user').map(({ text }) => text);
      assert.deepEqual(prompts.slice(0, 3), ['fix it', 'yes', 'go ahead']);
      assert.doesNotMatch(JSON.stringify(turns), /triad-context|Fenced text|whole grams|resolved:/);
    });

    it('is told the persona again after it compacts its history', async () => {
      const personas = async () =>
        (await window.call('sent')).filter(
          ({ text, receiver }) => receiver.endsWith('hook') && text.includes(RULE),
        );
      assert.equal((await personas()).length, 1);
      const replies = [{ command: 'true', tokens: 50_000 }];
      await say('Suggest another', { resume: true, shell: true, compact: true, replies });
      const [request] = await say('Suggest a slogan', { resume: true });
      assert.equal((await personas()).length, 2);
      assert.ok(request.includes(RULE));
    });

    it('is left as it was by triad disconnect', async () => {
      await triad('disconnect', id, '--yes');
      assert.ok(!readdirSync(root).includes(`.${id}`));
    });
  });
}
