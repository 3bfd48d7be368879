import type { FixIndex } from '../../cold/memory/fixes/fix-index';
import { fixDraft, type Fix } from '../../cold/memory/fixes/fix-record';
import type { Scene } from '../../hot/hot-context';
import type { Workspace } from '../workspace';
import { DiagnosticFixes } from './diagnostic-fixes';
import { FileHistory } from './file-history';
import { RunFixes } from './run-fixes';

/** Learns fixes from the user's own work. It takes one scene at a time, in order. */
export class FixWatcher {
  private readonly history = new FileHistory();
  private readonly runs = new RunFixes(this.history);
  private readonly diagnostics = new DiagnosticFixes(this.history);
  private hasLooked = false;

  constructor(
    private readonly workspace: Workspace,
    private readonly index: FixIndex,
  ) {}

  async observe(scene: Scene): Promise<void> {
    const runs = this.runs.newRuns(scene);
    this.history.update(
      scene,
      !this.hasLooked || runs.some(({ kind, outcome }) => kind !== 'other' || outcome === 'failed'),
    );
    this.hasLooked = true;
    for (const run of runs)
      for (const fix of await this.runs.take(run, scene)) await this.store(fix, run.endedAt, scene);
    for (const fix of await this.diagnostics.take(scene)) await this.store(fix, scene.now, scene);
  }

  private async store(fix: Fix, time: number, { snapshot }: Scene): Promise<void> {
    const date = new Date(time).toISOString();
    const draft = { ...fixDraft(fix, date), source: snapshot.root, branch: snapshot.git?.branch };
    const { id, stored } = await this.workspace.archive.put({ ...draft, cwd: snapshot.root });
    if (stored)
      await this.index.add([{ id, date, outcome: fix.outcome, fingerprint: fix.fault.fingerprint }]);
  }
}
