// A bundle of its own: loading the other commands would take longer than the search does.
import { registerSearchCommand } from './archive/search';
import { runProgram } from './run';

runProgram(registerSearchCommand);
