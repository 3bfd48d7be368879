import type { Entry } from '../catalog/entry';
import type { CatalogView } from '../catalog/view';
import { parseBound } from '../requests';
import { isOfProject } from '../store/projects';
import type { ArchiveOptions } from '../store/store';
import type { ArchiveFilter } from '../types';

/** The sessions that pass a filter, newest first. A subagent's files count as its parent's. */
export function sessionsIn(
  view: CatalogView,
  filter: ArchiveFilter,
  { project, now }: ArchiveOptions,
): Entry[] {
  const { allProjects, kinds, file } = filter;
  const agent = filter.agent?.toLowerCase();
  const since = filter.since ? parseBound('since', filter.since, now()) : undefined;
  const until = filter.until ? parseBound('until', filter.until, now()) : undefined;
  const touching =
    file && new Set(view.shards.flatMap((shard) => shard.entriesTouching(file).map(({ id }) => id)));
  return view.sessions.filter(
    (entry) =>
      (allProjects || entry.projects.some((key) => isOfProject(key, project))) &&
      (!kinds || kinds.includes(entry.kind)) &&
      (!agent || `${entry.details.agent.toLowerCase()}-`.startsWith(`${agent}-`)) &&
      (since === undefined || Date.parse(entry.date) >= since) &&
      (until === undefined || Date.parse(entry.details.startedAt ?? entry.date) <= until) &&
      (!touching || [entry, ...view.subagentsOf(entry)].some(({ id }) => touching.has(id))),
  );
}
