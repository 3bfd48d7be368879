import type { Command } from 'commander';
import { registerBrowseCommands } from './browse';
import { registerDataCommands } from './data';
import { registerImportCommand } from './import';

export function registerArchiveCommands(program: Command): void {
  registerImportCommand(program);
  registerBrowseCommands(program);
  registerDataCommands(program);
}
