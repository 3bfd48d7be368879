import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { build } from 'esbuild';

/** Compiling takes a fifth of a short command's time, so the build does it for the Node that runs the build. */
export async function writeCodeCaches(bundles) {
  const { outputFiles } = await build({
    entryPoints: ['src/cli/code-cache.ts'],
    format: 'esm',
    write: false,
  });
  const { codeCachePath, compileBundle } = await import(
    `data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`
  );
  for (const bundle of bundles.map((path) => resolve(path))) {
    setFlagsFromString('--no-lazy');
    const script = compileBundle(bundle);
    // A cache is taken only under the flags that were set when it was written.
    setFlagsFromString('--lazy');
    writeFileSync(codeCachePath(bundle), script.createCachedData());
  }
}
