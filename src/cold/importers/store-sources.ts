import type { Project } from '../../base/project';
import { listSources } from './list-sources';
import type { Store } from './stores';

export async function* listStoreSources(
  store: Store,
  options: { project?: Project } = {},
): AsyncGenerator<string> {
  void options;
  if (store.exists) yield* listSources(store.path);
}
