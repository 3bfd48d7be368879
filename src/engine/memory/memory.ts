import type { Item } from '../../base/item';
import type { Scene } from '../../hot/hot-context';
import type { Scenes } from '../scenes';
import type { Workspace } from '../workspace';

export class Memory {
  constructor(
    readonly workspace: Workspace,
    readonly scenes: Scenes,
  ) {}

  async observe(scene: Scene): Promise<void> {
    void scene;
  }

  async noteQuestion(question: string): Promise<void> {
    void question;
  }

  async pointers(scene: Scene): Promise<Item[]> {
    void scene;
    return [];
  }

  /** The pointer for a command that an agent saw fail. */
  async pointerFor(failure: { command: string; output: string }): Promise<Item | undefined> {
    void failure;
    return undefined;
  }

  /** Keeps an agent's proposed rule until the user accepts or rejects it. `by` names the agent. */
  async suggestRule(proposal: {
    text: string;
    by: string;
  }): Promise<{ id: string; status: 'waiting' | 'rejected' | 'known' }> {
    void proposal;
    throw new Error('Suggestions cannot be stored yet.');
  }

  /** True when the last stretch of work ended hours ago, and there is a record to resume from. */
  async isAfterBreak(): Promise<boolean> {
    return false;
  }

  /** Finds the fixes in sessions that are new or changed since the last call. */
  async learnFromArchive(options: { signal?: AbortSignal } = {}): Promise<{ fixes: number }> {
    void options;
    return { fixes: 0 };
  }
}
