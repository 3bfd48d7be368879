import { readFileSync } from 'node:fs';
import { Script } from 'node:vm';

/** The build leaves V8's compiled code beside a bundle. Any other runtime finds none, and compiles as usual. */
export function codeCachePath(bundle: string): string {
  return `${bundle}.${process.version}-${process.platform}-${process.arch}.cache`;
}

/** The bundle as a function of what CommonJS gives a module. */
export function compileBundle(bundle: string, cachedData?: Buffer): Script {
  const source = `(function(require,__filename,__dirname){${readFileSync(bundle, 'utf8')}\n})`;
  return new Script(source, { filename: bundle, cachedData });
}
