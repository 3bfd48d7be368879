import * as z from 'zod/mini';
import { toDotPath } from 'zod/v4/core';
import english from 'zod/v4/locales/en.js';
import { InputError } from './errors';

z.config(english());

/** The first fault in a value, led by the name of its field. */
export function describeIssue(error: z.core.$ZodError): string {
  const issue = error.issues[0];
  if (!issue) return 'invalid value';
  const field = toDotPath(issue.path);
  const message = issue.message.replace(/^Invalid input: /, '');
  return field ? `${field}: ${message}` : message;
}

/** The parsed value, or an `InputError` that names `what` and the field at fault. */
export function validate<T>(schema: z.ZodMiniType<T>, value: unknown, what: string): T {
  const result = z.safeParse(schema, value);
  if (!result.success) throw new InputError(`Invalid ${what}: ${describeIssue(result.error)}`);
  return result.data;
}
