import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { CatalogView } from './catalog/view';
import { sessionsIn } from './search/scope';
import { FORMAT_VERSION } from './store/record';
import { namesIn } from './store/record-files';
import type { Store } from './store/store';
import type { ArchiveStatus, DoctorReport, StoreSummary } from './types';

export function statusOf(store: Store, view: CatalogView): ArchiveStatus {
  const here = sessionsIn(view, {}, store.options);
  return {
    project: here.length,
    total: view.sessions.length,
    kinds: tally(here.map(({ kind }) => kind)),
    consent: store.consent(),
    lastImport: store.state.read().lastImport,
    problems: [
      ...store.catalog.damaged().map((id) => ({
        path: store.files.pathOf(id),
        message: 'this record is damaged. Import or restore it again',
      })),
      ...Object.values(store.sources.read().read).flatMap((source) => source.problems ?? []),
    ],
  };
}

export function diagnose(store: Store, view: CatalogView, stores: StoreSummary[]): DoctorReport {
  const remote = remoteKind(store.options.env);
  return {
    ...statusOf(store, view),
    folder: store.folder,
    formatVersion: FORMAT_VERSION,
    agents: tally(view.sessions.map(({ details }) => details.agent)),
    bytes: { records: sizeOf(store.files.folder), catalog: sizeOf(store.catalog.folder) },
    stores,
    notes: remote
      ? [
          `This is ${remote}. Stores on the machine that runs the editor's window are out of reach: usually ` +
            'those of Copilot Chat and Cursor, and of any agent that you run there. Copy them here and import them by path.',
        ]
      : [],
  };
}

function remoteKind(env: NodeJS.ProcessEnv): string | undefined {
  if (env.REMOTE_CONTAINERS || env.CODESPACES || env.DEVCONTAINER || existsSync('/.dockerenv'))
    return 'a container';
  if (env.WSL_DISTRO_NAME) return 'WSL';
  return env.SSH_CONNECTION ? 'an SSH session' : undefined;
}

function tally(names: string[]): Record<string, number> {
  const counts = new Map<string, number>();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  return Object.fromEntries(counts);
}

function sizeOf(folder: string): number {
  const sizes = namesIn(folder).map(
    (name) => statSync(join(folder, name), { throwIfNoEntry: false })?.size ?? 0,
  );
  return sizes.reduce((sum, size) => sum + size, 0);
}
