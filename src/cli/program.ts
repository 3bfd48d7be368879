import { Command, CommanderError } from 'commander';
import { version } from '../../package.json';
import { describeError, errorCode, InputError } from '../base/errors';
import { registerAgentCommands } from './agents';
import { registerArchiveCommands } from './archive';
import { registerAssembleCommands } from './assemble';
import { registerCompareCommand } from './compare';
import { registerConnectCommands } from './connect';
import { registerDistillCommand } from './distill';
import { registerMemoryCommands } from './memory';

const program = new Command('triad')
  .description('The right context for any coding agent, inside a token budget.')
  .version(version)
  .exitOverride()
  .configureOutput({
    outputError: (message, write) =>
      write(
        `triad: ${message
          .replace(/^error: /, '')
          .trim()
          .replace(/\n/g, ' ')}\n`,
      ),
  });

registerAssembleCommands(program);
registerDistillCommand(program);
registerArchiveCommands(program);
registerMemoryCommands(program);
registerAgentCommands(program);
registerConnectCommands(program);
registerCompareCommand(program);

// `triad list | head` closes the pipe early, which is no fault.
process.stdout.on('error', (error) => process.exit(errorCode(error) === 'EPIPE' ? 0 : 1));

program.parseAsync().catch((error: unknown) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
    return;
  }
  process.stderr.write(`triad: ${describeError(error)}\n`);
  process.exitCode = error instanceof InputError ? 2 : 1;
});
