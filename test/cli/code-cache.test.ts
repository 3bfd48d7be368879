import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { CLI, sandbox } from '../support/sandbox';

const REPORT_CACHE = `
  const vm = require('node:vm');
  vm.Script = class extends vm.Script {
    constructor(...args) {
      super(...args);
      console.error(this.cachedDataRejected ? 'rejected' : 'taken');
    }
  };`;

test.each([
  ['search', [], 'taken'],
  ['list', [], 'taken'],
  ['list', ['--no-lazy-feedback-allocation'], 'rejected'],
])("triad %s under flags %j runs with the build's compiled code %s", (command, flags, outcome) => {
  const { write, root, env } = sandbox();
  const args = [...flags, '-r', write('report.cjs', REPORT_CACHE), CLI, command];
  const { stdout, stderr } = spawnSync(process.execPath, command === 'search' ? [...args, 'walrus'] : args, {
    cwd: root,
    env,
    encoding: 'utf8',
  });
  expect([stderr.trim(), stdout]).toEqual([outcome, expect.stringContaining('the archive is empty')]);
});
