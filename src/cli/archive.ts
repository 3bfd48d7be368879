import type { Command } from 'commander';

export function registerArchiveCommands(program: Command): void {
  void program;
}
