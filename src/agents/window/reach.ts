import type { ContextTriad } from '../../triad';

/** The engine for a working directory. */
export async function reachTriad(cwd: string): Promise<Pick<ContextTriad, 'deliver' | 'expand'>> {
  const { ContextTriad } = await import('../../triad');
  return new ContextTriad({ root: cwd });
}
