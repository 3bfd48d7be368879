import { despiteLostShards } from './catalog/catalog';
import type { CatalogView } from './catalog/view';
import { erase, expiryRule } from './store/forget';
import type { Store } from './store/store';

/** The catalog, up to date and with retention applied. */
export async function openCatalog(store: Store): Promise<CatalogView> {
  store.checkVersion();
  const view = await store.catalog.refresh();
  const isExpired = expiryRule(store);
  const expired = view.sessions.filter(({ kind, date }) => isExpired(kind, date)).map(({ id }) => id);
  if (expired.length === 0) return view;
  await erase(store, expired, 'for now');
  return store.catalog.refresh();
}

/** For work that looks up terms or files, and so reads the shards. */
export function withCatalog<T>(store: Store, work: (view: CatalogView) => T | Promise<T>): Promise<T> {
  return despiteLostShards(async () => work(await openCatalog(store)));
}
