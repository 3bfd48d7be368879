import { statusOf } from '../cold/health';
import { searchArchive } from '../cold/search/hit';
import { Store } from '../cold/store/store';
import type { ArchiveStatus, SearchRequest, SearchResult } from '../cold/types';
import { Site } from './site';

/**
 * The facade's archive search, for a process that does nothing else and cannot afford to load the whole engine.
 * `status` comes with an empty result, to explain it.
 */
export async function searchOnce(
  request: SearchRequest,
): Promise<{ result: SearchResult; status?: ArchiveStatus }> {
  const store = new Store(new Site({}).archiveOptions);
  store.catalog.trustLastListing();
  const result = await searchArchive(store, request);
  return result.hits.length > 0
    ? { result }
    : { result, status: statusOf(store, await store.catalog.refresh()) };
}
