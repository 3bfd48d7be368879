import { readFileSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { decodeText } from '../../text/decode';
import { object, parseJson, string } from './json';

const MAX_SIDE_FILE_BYTES = 32 * 2 ** 20;

/** A path from a path, a URI, or a URI object as VS Code saves it. A remote URI gives the path on its host. */
export function localPath(value: unknown): string | undefined {
  const { fsPath, path } = object(value);
  let text = string(value, path, fsPath);
  const uriPath = text && /^[a-z][\w+.-]+:\/\/[^/]*(\/[^#?]*)/i.exec(text)?.[1];
  if (uriPath) {
    try {
      text = decodeURIComponent(uriPath);
    } catch {
      text = uriPath;
    }
  }
  return text?.replace(/^\/(?=[a-z]:)/i, '');
}

/** A file that adds to a transcript, such as its title or folder. The transcript is still worth having without it. */
export function readSideText(path: string): string | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats?.isFile() && stats.size <= MAX_SIDE_FILE_BYTES ? decodeText(readFileSync(path)) : undefined;
  } catch {
    return undefined;
  }
}

export function readSideJson(path: string): unknown {
  const text = readSideText(path);
  return text && parseJson(text);
}

/** A file's name without any of its extensions. */
export function stem(path: string): string {
  return basename(path).replace(/(\.(jsonl?|zst|md|txt|messages))+$/i, '');
}

/** The name that several agents give to a folder's store: every other character becomes a dash. */
export function slugOf(folder: string): string {
  return folder.replace(/[^a-zA-Z0-9]/g, '-');
}
