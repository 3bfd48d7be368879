#!/usr/bin/env node
// Kept tiny: a hook, which runs on every prompt, and a search must not pay for loading the other commands.
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { codeCachePath, compileBundle } from './code-cache';

type Bundle = (load: NodeJS.Require, filename: string, folder: string) => void;

const [, , command] = process.argv;
const bundle = join(__dirname, `${command === 'hook' || command === 'search' ? command : 'commands'}.js`);
const load = createRequire(bundle);
const cache = codeCachePath(bundle);

if (existsSync(cache))
  (compileBundle(bundle, readFileSync(cache)).runInThisContext() as Bundle)(load, bundle, __dirname);
else load(bundle);
