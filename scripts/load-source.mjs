import { createRequire } from 'node:module';
import { mkdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { build } from 'esbuild';

/** Loads a TypeScript module of src/ for a script or benchmark, bundled as the product is. */
export async function loadSource(path) {
  // Two folders deep, like src/base, so that the bundle finds dist/assets.
  mkdirSync('.cache/source', { recursive: true });
  const outfile = resolve('.cache/source', `${path.replace(/\W+/g, '-')}.cjs`);
  await build({
    entryPoints: [path],
    outfile,
    bundle: true,
    platform: 'node',
    mainFields: ['module', 'main'],
    external: ['vscode'],
    logLevel: 'error',
    define: { 'import.meta.url': 'bundleUrl' },
    banner: { js: `const bundleUrl=require('node:url').pathToFileURL(__filename).href;` },
  });
  return createRequire(import.meta.url)(outfile);
}
