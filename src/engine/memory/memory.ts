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
}
