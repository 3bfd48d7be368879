#!/usr/bin/env node
// Kept tiny: a hook, which runs on every prompt, and a search must not pay for loading the other commands.
import { createRequire } from 'node:module';

const [, , command] = process.argv;
createRequire(__filename)(`./${command === 'hook' || command === 'search' ? command : 'commands'}.js`);
