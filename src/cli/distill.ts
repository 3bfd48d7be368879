import type { Command } from 'commander';

export function registerDistillCommand(program: Command): void {
  void program;
}
