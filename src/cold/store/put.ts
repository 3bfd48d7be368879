import { InputError } from '../../base/errors';
import { redactDeep } from '../../text/redaction';
import type { Annotation, RecordDraft } from '../types';
import { ExcludedFiles } from './excluded-files';
import { isInExcludedFolder, placeDraft } from './projects';
import { recordIdOf } from './record';
import type { Store } from './store';
import { saveDrafts } from './writer';

export interface Put {
  id: string;
  stored: boolean;
}

export async function putDrafts(store: Store, drafts: RecordDraft[]): Promise<Put[]> {
  const excluded = new ExcludedFiles(store.options);
  const results: Put[] = [];
  for (const draft of drafts) results.push(await putDraft(store, draft, excluded));
  if (drafts.length > 0) await store.files.flush();
  return results;
}

async function putDraft(store: Store, given: RecordDraft, excluded: ExcludedFiles): Promise<Put> {
  const { project } = store.options;
  const origin = given.filedWith ? store.files.read(given.filedWith) : undefined;
  const draft = { ...given, cwd: given.cwd ?? origin?.cwd ?? project.root };
  const own = given.cwd ? placeDraft(store, draft) : { key: project.key, name: project.name, known: true };
  const placement = origin ? { key: origin.projects[0] ?? '', name: origin.projectName, known: true } : own;
  const id = recordIdOf(draft, placement.key);
  if (given.filedWith && !origin) return { id, stored: false };
  // Whoever writes a note means it to be kept, even one that was forgotten before.
  if (draft.kind !== 'note' && isInExcludedFolder(store, draft)) return { id, stored: false };
  store.checkVersion();
  if (draft.kind === 'note' && store.tombstones.read().ids[id])
    await store.tombstones.update(({ ids }) => delete ids[id]);
  if (draft.kind === 'session') await store.catalog.refresh();
  const [outcome] = await saveDrafts(store, [draft], {
    excluded,
    placement,
    alsoIn: origin?.projects ?? (placement.known ? [] : [project.key]),
    keepStored: draft.kind === 'session',
  });
  return { id: outcome?.id ?? id, stored: outcome?.status !== 'forgotten' };
}

export async function annotateRecord(store: Store, id: string, annotation: Annotation): Promise<void> {
  await store.exclusively(() => {
    const record = store.files.read(id);
    if (!record) throw new InputError(`No archived session has the id ${id}.`);
    store.files.write({ ...record, annotation: redactDeep(annotation) });
  });
}
