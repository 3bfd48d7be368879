import type { ContextTriad } from '../../triad';

export async function openTriad(): Promise<ContextTriad> {
  const { ContextTriad } = await import('../../triad');
  return new ContextTriad({ root: process.cwd() });
}
