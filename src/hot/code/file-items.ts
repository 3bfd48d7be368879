import type { Item } from '../../base/item';
import { timeOf } from '../time';
import type { Anchor } from './anchors';
import { fileItem, outlineItem, rangeItem } from './offers';
import { filesNamedInQuestion } from './priming/named-in-question';
import type { Clues } from './ranking/clues';
import type { Workspace } from './workspace';

const OUTLINED_TABS = { analytical: 2, conversational: 2, creative: 6 };
const MENTIONED_TABS = 8;

/** Items that cover a file or chosen lines rather than one region. The first for an id is the one that counts. */
export async function fileItems(workspace: Workspace, anchors: Anchor[], searches: Clues[]): Promise<Item[]> {
  const { pins, snapshot, files, mode, now } = workspace.context;
  const items: Item[] = [];
  for (const { path, lines } of pins) {
    const file = path === undefined ? undefined : await workspace.parse(path);
    if (file) items.push({ ...rangeItem(file, lines, 'pinned', 1), pinned: true });
  }
  for (const { file, lines, role, reason } of anchors) {
    if (role === 'selection')
      items.push({ ...rangeItem(file, lines, reason, 1), priority: 2, id: `file:${file.path}#selection` });
  }
  for (const path of filesNamedInQuestion(workspace)) {
    const file = await workspace.parse(path);
    if (file) items.push(rangeItem(file, undefined, 'named in the question', 0.9));
  }

  const outlined =
    searches.every(({ goal }) => goal === 'surroundings') || mode === 'creative' ? OUTLINED_TABS[mode] : 0;
  for (const [rank, [path, time]] of [...workspace.tabs].slice(0, MENTIONED_TABS).entries()) {
    const file = rank <= outlined && outlined > 0 ? await workspace.parse(path) : undefined;
    const document = files.read(path);
    const relevance = mode === 'creative' ? 0.3 : 0.1;
    if (file) items.push({ ...outlineItem(file, 'an open tab', relevance, files.tabOf(path)?.line), time });
    else if (document)
      items.push({
        ...fileItem({ document }, 'an open tab', searches[0]?.goal === 'fault' ? 0.001 : 0.03),
        time,
      });
  }
  for (const { path, at } of (snapshot.edits ?? []).filter(({ lines }) => !lines).slice(-MENTIONED_TABS)) {
    const document = files.read(path);
    if (document) items.push({ ...fileItem({ document }, 'recently changed', 0.05), time: timeOf(at, now) });
  }
  return items;
}
