import type { LinesFormat, TextFormat, ValueFormat } from '../format';
import { claudeCode } from './claude-code';

// In each list, the first format that recognises the content reads it.
export const LINES_FORMATS: LinesFormat[] = [claudeCode];
export const VALUE_FORMATS: ValueFormat[] = [];
export const TEXT_FORMATS: TextFormat[] = [];
