import { resolve } from 'node:path';
import { triadHome, workspaceFolder } from '../base/home';
import { findProject, type Project } from '../base/project';
import type { ArchiveOptions } from '../cold/store/store';
import type { Settings } from '../settings/schema';
import { openedAncestor, SettingsSource } from './configuration';
import type { TriadOptions } from './workspace';

/** Where a run is, and the settings in force there. It is all that the archive needs of the engine. */
export class Site {
  readonly home: string;
  readonly root: string;
  readonly project: Project;
  /** Its folder under `home`. */
  readonly folder: string;
  readonly now: () => number;
  readonly configuration: SettingsSource;

  constructor(readonly options: TriadOptions) {
    this.home = options.home ? resolve(options.home) : triadHome();
    const given = resolve(options.root ?? '.');
    const found = findProject(given);
    const ancestor = options.editor ? undefined : openedAncestor(this.home, found);
    this.project = ancestor ? findProject(ancestor) : found;
    this.root = options.editor ? given : this.project.root;
    this.folder = workspaceFolder(this.home, this.project.root);
    this.now = options.clock ?? Date.now;
    this.configuration = new SettingsSource(this.home, this.folder, options.settings);
  }

  get settings(): Settings {
    return this.configuration.current().settings;
  }

  get archiveOptions(): ArchiveOptions {
    return {
      home: this.home,
      project: this.project,
      settings: () => this.settings,
      now: this.now,
      env: process.env,
      editorUserFolder: this.options.editorUserFolder,
      onForget: (ids) => this.purge(ids),
    };
  }

  private async purge(ids: string[] | 'all'): Promise<void> {
    const { purgeForgotten } = await import('./purge');
    await purgeForgotten(this.home, ids);
  }
}
