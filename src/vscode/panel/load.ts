import { describeError, PausedError } from '../../base/errors';
import type { ArchiveData, ContextData, Loaded, StatusData, Typed } from '../../panel/protocol';
import type { RemoteTriad } from '../engine/protocol';

const MAX_HITS = 20;

export async function attempt<T>(work: Promise<T>): Promise<Loaded<T>> {
  try {
    return { value: await work };
  } catch (error) {
    return { error: describeError(error) };
  }
}

export async function loadContext(
  triad: RemoteTriad,
  request: { query?: string; budget?: number },
): Promise<ContextData> {
  const settings = await triad.settings();
  const controls = { budget: request.budget ?? settings['budget.tokens'], mode: settings['attention.mode'] };
  try {
    return { ...controls, receipt: { value: await triad.preview(request) } };
  } catch (error) {
    return error instanceof PausedError ? controls : { ...controls, receipt: { error: describeError(error) } };
  }
}

export async function loadStatus(triad: RemoteTriad): Promise<StatusData> {
  const memory = triad.memory as unknown as { isAfterBreak(): Promise<boolean> };
  const [state, archive, afterBreak] = await Promise.all([
    triad.state(),
    triad.archive.status(),
    attempt((async () => memory.isAfterBreak())()),
  ]);
  return { state, archive, isAfterBreak: afterBreak.value ?? false };
}

export async function loadArchive(triad: RemoteTriad, { search, allProjects }: Typed): Promise<ArchiveData> {
  const query = search.trim();
  const filter = { allProjects, limit: MAX_HITS };
  if (query) return { query, ...(await triad.archive.search({ ...filter, query })) };
  return { query, hits: (await triad.archive.list(filter)).sessions, corrections: [], widenedWith: [] };
}
