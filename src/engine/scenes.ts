import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Receipt } from '../assembly/receipt';
import { PausedError } from '../base/errors';
import { GitReader, readBranchDiff } from '../hot/git-state';
import { HotContext, type Scene } from '../hot/hot-context';
import { parseSnapshot } from '../hot/parse-snapshot';
import type { Snapshot } from '../hot/snapshot';
import { timeOf } from '../hot/time';
import { Exclusions } from '../text/exclusions';
import type { AssembleRequest } from './requests';
import { steerLiveSnapshot } from './steering';
import type { Workspace } from './workspace';

type SceneRequest = Pick<AssembleRequest, 'snapshot' | 'branchDiff' | 'extraPins'>;

export interface SourcedScene extends Scene {
  source: Receipt['source'];
  notices: string[];
}

/** Completes a snapshot, from the caller, the window or nowhere, with git and the stored steering. */
export class Scenes {
  readonly hot = new HotContext();
  private readonly git = new GitReader();
  private exclusions: { key: string; rules: Exclusions } | undefined;

  constructor(private readonly workspace: Workspace) {}

  /** Throws while capture is paused, unless the caller brings a snapshot. */
  async current(request: SceneRequest = {}): Promise<SourcedScene> {
    if (request.snapshot === undefined) this.assertNotPaused();
    return this.evenIfPaused(request);
  }

  /** For the user's own steering, which sends nothing. */
  async evenIfPaused(request: SceneRequest = {}): Promise<SourcedScene> {
    const { workspace } = this;
    const { editor } = workspace.options;
    const source = request.snapshot !== undefined ? 'snapshot' : editor ? 'window' : 'git';
    const taken =
      source === 'snapshot'
        ? parseSnapshot(request.snapshot)
        : ((await editor?.snapshot()) ?? { root: workspace.root });
    const steering = workspace.steering.read();
    const now = timeOf(taken.takenAt, workspace.now());
    const notices =
      source === 'git'
        ? ['No editor window is open on this folder, so hot context comes from git alone.']
        : [];
    if (source === 'snapshot' && !existsSync(taken.root))
      notices.push(
        `The snapshot's root, ${taken.root}, does not exist here, so only the text that it carries is used.`,
      );

    const useGit = workspace.configuration.current().trusted && !taken.noFolder;
    const git = { ...(taken.git ?? (useGit ? await this.git.read(taken.root, taken.diskRevision) : {})) };
    if (request.branchDiff && git.branchDiff === undefined) {
      Object.assign(git, useGit && (await readBranchDiff(taken.root)));
      if (!git.branchDiff)
        notices.push(
          git.base
            ? `This branch has no commits beyond ${git.base}.`
            : 'No default branch was found to compare with.',
        );
    }
    const snapshot: Snapshot = {
      ...(source === 'snapshot' ? taken : steerLiveSnapshot(taken, steering)),
      takenAt: new Date(now).toISOString(),
      git,
      pins: [...(taken.pins ?? steering.pins), ...(request.extraPins ?? [])],
      mutes: taken.mutes ?? steering.mutes,
      notes: taken.notes ?? [...workspace.warm.read().items, ...steering.notes],
    };
    return { ...this.hot.scene(snapshot, this.exclusionsFor(snapshot), now), source, notices };
  }

  assertNotPaused(): void {
    if (this.workspace.steering.read().paused) throw new PausedError();
  }

  private exclusionsFor({ root, folders = [] }: Snapshot): Exclusions {
    const options = {
      roots: [root, ...folders].map((folder) => resolve(root, folder)),
      patterns: this.workspace.settings.exclude,
    };
    const key = JSON.stringify(options);
    if (this.exclusions?.key !== key) this.exclusions = { key, rules: new Exclusions(options) };
    this.exclusions.rules.refresh();
    return this.exclusions.rules;
  }
}
