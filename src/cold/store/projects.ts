import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { digest } from '../../base/hash';
import { isInside } from '../../base/paths';
import { findProject, realPath, type Project } from '../../base/project';
import type { SessionDraft } from '../session';
import { namesIn } from './record-files';
import type { Store } from './store';

export interface Placement {
  key: string;
  name: string;
  /** False when its folder is unknown, or gone without a trace of its project. */
  known: boolean;
}

const COMMON_BRANCH = /^(main|master|trunk|dev|develop|development|staging|release|HEAD)$/;

/** Whether a record filed under `key` is part of `project`. Plain folders belong to the project around them. */
export function isOfProject(key: string, project: Project): boolean {
  if (key === project.key) return true;
  if (!key.startsWith(project.root) || /\.git([\\/]|$)/.test(key)) return false;
  return project.root !== homedir() && dirname(project.root) !== project.root && isInside(project.root, key);
}

/** Asks the disk once for each folder, so make one for each job. */
export function projectFinder(): (folder: string) => Project {
  const found = new Map<string, Project>();
  return (folder) => {
    const project = found.get(folder) ?? findProject(folder);
    found.set(folder, project);
    return project;
  };
}

/** The project of the folder where a session ran. */
export function placeDraft(
  store: Store,
  draft: SessionDraft,
  projectAt: (folder: string) => Project,
): Placement {
  const { project } = store.options;
  const isKeptHere = project.gitDir !== undefined && isOfProject(dirname(draft.source), project);
  const cwd = draft.cwd ?? (isKeptHere ? project.root : undefined);
  if (!cwd || !isAbsolute(cwd))
    return { key: cwd ?? '', name: cwd?.split(/[\\/]/).at(-1) ?? '', known: false };
  const found = projectAt(cwd);
  if (existsSync(cwd)) return { key: found.key, name: found.name, known: true };
  const { worktrees } = store.state.read();
  for (let folder = resolve(cwd); dirname(folder) !== folder; folder = dirname(folder)) {
    const remembered = worktrees[digest(folder)];
    if (remembered) return { ...remembered, known: true };
  }
  const isHere = isOfProject(found.key, project) || ranOnBranchOf(project, draft, cwd);
  const { key, name } = isHere ? project : found;
  return { key, name, known: isHere };
}

/** Notes the project's worktrees while git still knows them. */
export async function rememberWorktrees(store: Store): Promise<void> {
  const { key, name, root, gitDir } = store.options.project;
  if (!gitDir) return;
  const linked = namesIn(join(key, 'worktrees')).flatMap((worktree) => {
    const folder = join(key, 'worktrees', worktree);
    const dotGit = readIfPresent(join(folder, 'gitdir')).trim();
    return dotGit ? [realPath(dirname(resolve(folder, dotGit)))] : [];
  });
  const folders = [root, ...linked].map((folder) => digest(folder));
  if (folders.every((folder) => store.state.read().worktrees[folder]?.key === key)) return;
  await store.state.update(({ worktrees }) => {
    for (const folder of folders) worktrees[folder] = { key, name };
  });
}

export function isInExcludedFolder(store: Store, draft: SessionDraft): boolean {
  const folders = store.options.settings()['archive.excludeFolders'];
  if (folders.length === 0) return false;
  const paths = [draft.cwd, draft.source].filter((path) => path !== undefined).filter(isAbsolute);
  const home = store.options.env.HOME ?? homedir();
  return folders
    .map((folder) => resolve(home, folder.replace(/^~(?=$|[\\/])/, '.')))
    .flatMap((folder) => [folder, realPath(folder)])
    .some((folder) => paths.some((path) => isInside(folder, path) || isInside(folder, realPath(path))));
}

/** A worktree that was removed before we saw it leaves its branch behind, and shares the project's name or files. */
function ranOnBranchOf(project: Project, { branch, files }: SessionDraft, cwd: string): boolean {
  if (!project.gitDir || !branch || COMMON_BRANCH.test(branch)) return false;
  const hasBranch =
    existsSync(join(project.key, 'refs/heads', branch)) ||
    readIfPresent(join(project.key, 'packed-refs')).includes(` refs/heads/${branch}\n`);
  const isProjectFile = (file: string): boolean =>
    existsSync(join(project.root, file.startsWith(cwd) ? file.slice(cwd.length) : file));
  return hasBranch && (basename(cwd).startsWith(project.name) || files.some(isProjectFile));
}

function readIfPresent(path: string): string {
  return existsSync(path) ? readFileSync(path, 'utf8') : '';
}
