import type { Assembler } from '../assembler';
import type { Memory } from '../memory/memory';
import type { Scenes } from '../scenes';
import type { Workspace } from '../workspace';

export class Push {
  constructor(
    readonly parts: { workspace: Workspace; scenes: Scenes; assembler: Assembler; memory: Memory },
  ) {}
}
