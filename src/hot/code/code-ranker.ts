import type { Item } from '../../base/item';
import { anchorOffers, useOffers } from './anchor-offers';
import { findAnchors } from './anchors';
import type { CodeContext } from './context';
import { fileItems } from './file-items';
import { itemsOf } from './offers';
import { FileChooser } from './priming/choose-files';
import { activate } from './ranking/activation';
import { CallGraph } from './ranking/call-graph';
import { gatherClues } from './ranking/clues';
import { rankSuspects, type Findings } from './ranking/suspects';
import { WordMatcher } from './ranking/word-match';
import { suspectOffers } from './suspect-offers';
import { Caches, Workspace } from './workspace';

/** Decides which lines of code are offered to the agent, and how much each is worth. */
export class CodeRanker {
  private readonly caches = new Caches();

  async items(context: CodeContext): Promise<Item[]> {
    const workspace = new Workspace(context, this.caches);
    const anchors = await findAnchors(workspace);
    const clues = gatherClues(context, anchors);
    const wholeFiles = await fileItems(workspace, anchors, clues);
    const chooser = new FileChooser(workspace, clues);
    if (clues.goal !== 'nothing') await chooser.parseBest();
    const graph = new CallGraph(workspace);
    const activation = await activate(graph, clues);

    const offers = anchorOffers(anchors, clues);
    if (clues.goal !== 'fault') offers.push(...useOffers(graph, clues, activation));
    if (clues.goal !== 'nothing') {
      const files = [...workspace.parsed.values()];
      const findings: Findings = {
        files,
        anchors,
        clues,
        chooser,
        activation,
        matcher: new WordMatcher(files),
      };
      const suspects = rankSuspects(findings);
      offers.push(...suspectOffers(suspects, findings, context.budget));
    }
    const byId = new Map<string, Item>();
    for (const item of [...wholeFiles, ...itemsOf(offers)]) if (!byId.has(item.id)) byId.set(item.id, item);
    return [...byId.values()];
  }

  /** Does ahead of time what the next failure would need: the grammars, the open files and their neighbours. */
  async warm(context: CodeContext): Promise<void> {
    const workspace = new Workspace(context, this.caches);
    const clues = gatherClues(context, await findAnchors(workspace));
    await new FileChooser(workspace, clues).parseBest();
    for (const path of workspace.tabs.keys()) {
      void (await workspace.parse(path))?.index;
      // A request that arrives meanwhile should not wait for all of this.
      await new Promise(setImmediate);
    }
  }
}
