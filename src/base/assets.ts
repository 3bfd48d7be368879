import { basename, join, resolve } from 'node:path';

/** The folder of the built bundles. Tests load the source, and use the last build's files. */
export const distFolder: string =
  basename(__dirname) === 'dist' ? __dirname : resolve(__dirname, '../../dist');

export function assetPath(name: string): string {
  return join(distFolder, 'assets', name);
}
