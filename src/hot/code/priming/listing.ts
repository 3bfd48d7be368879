import { readdirSync, type Dirent } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isInside } from '../../../base/paths';
import type { WorkspaceFiles } from '../../files';
import { folderOf, stemOf, topicOf } from './path-names';

const MAX_FILES = 20_000;
const MAX_FOLDERS = 3000;
const MAX_FILES_PER_FOLDER = 3000;
const NOT_THE_PROJECT =
  /^(?:\..*|node_modules|bower_components|vendor|venv|site-packages|__pycache__|target|coverage)$/;

/** The workspace's files, or in a huge one those nearest to the work. Exclusions are checked when one is read. */
export class Listing {
  private readonly byStem = new Map<string, string[]>();
  private readonly byTopic = new Map<string, string[]>();
  private readonly byFolder = new Map<string, string[]>();

  constructor(
    readonly paths: string[],
    readonly rootName = '',
  ) {
    for (const path of paths) {
      append(this.byStem, stemOf(path).toLowerCase(), path);
      append(this.byTopic, topicOf(path), path);
      append(this.byFolder, folderOf(path), path);
    }
  }

  withStem(stem: string): string[] {
    return this.byStem.get(stem.toLowerCase()) ?? [];
  }

  withTopic(topic: string): string[] {
    return this.byTopic.get(topic) ?? [];
  }

  inFolder(folder: string): string[] {
    return this.byFolder.get(folder) ?? [];
  }
}

/** Walks outward from `origin`, an absolute folder. Links are not followed. */
export function listFiles(files: WorkspaceFiles, origin: string): Listing {
  const isSearchable = (folder: string): boolean => files.roots.some((root) => isInside(root, folder));
  const queue = new Set<string>();
  for (let folder = origin; isSearchable(folder) && !queue.has(folder); folder = dirname(folder))
    queue.add(folder);
  for (const root of files.roots) queue.add(root);

  const paths: string[] = [];
  const visited = new Set<string>();
  // Each enclosing folder is finished before the next, so that a package is whole before its neighbours begin.
  for (const top of queue) {
    const pending = [top];
    for (const folder of pending) {
      if (paths.length >= MAX_FILES || visited.size >= MAX_FOLDERS) break;
      if (visited.has(folder)) continue;
      visited.add(folder);
      const shown = files.display(folder);
      const prefix = shown === '' ? '' : `${shown}/`;
      for (const entry of entriesOf(folder)) {
        if (entry.isFile()) paths.push(prefix + entry.name);
        else if (entry.isDirectory() && !NOT_THE_PROJECT.test(entry.name) && pending.length < MAX_FOLDERS) {
          if (!files.exclusionOf(join(folder, entry.name, 'file'))) pending.push(join(folder, entry.name));
        }
      }
    }
  }
  return new Listing(paths.sort(), basename(files.root));
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true })
      .sort((a, b) => (a.name < b.name ? -1 : 1))
      .slice(0, MAX_FILES_PER_FOLDER);
  } catch {
    return [];
  }
}

function append(groups: Map<string, string[]>, key: string, path: string): void {
  const group = groups.get(key);
  if (group) group.push(path);
  else groups.set(key, [path]);
}
