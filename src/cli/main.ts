#!/usr/bin/env node
// Kept tiny: a hook runs on every prompt, and must not pay for loading the other commands.
import { createRequire } from 'node:module';

createRequire(__filename)(process.argv[2] === 'hook' ? './hook.js' : './commands.js');
