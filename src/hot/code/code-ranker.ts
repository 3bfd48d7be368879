import type { Item } from '../../base/item';
import { anchorOffers, useOffers } from './anchor-offers';
import { findAnchors, type Anchor } from './anchors';
import type { CodeContext } from './context';
import { fileItems } from './file-items';
import { itemsOf, type Offer } from './offers';
import { FileChooser } from './priming/choose-files';
import { isProductPath } from './priming/path-names';
import { activate } from './ranking/activation';
import { CallGraph } from './ranking/call-graph';
import { gatherClues, type Clues } from './ranking/clues';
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
    const searches = gatherClues(context, anchors);
    const wholeFiles = await fileItems(workspace, anchors, searches);
    const offers = anchorOffers(anchors, searches);
    for (const clues of searches) offers.push(...(await search(workspace, anchors, clues)));
    const byId = new Map<string, Item>();
    for (const item of [...wholeFiles, ...itemsOf(offers)]) if (!byId.has(item.id)) byId.set(item.id, item);
    return [...byId.values()];
  }

  /** Does ahead of time what the next failure would need: the grammars, the open files and their neighbours. */
  async warm(context: CodeContext): Promise<void> {
    const workspace = new Workspace(context, this.caches);
    const [clues] = gatherClues(context, await findAnchors(workspace));
    if (clues) await new FileChooser(workspace, clues).parseBest();
    for (const path of new Set([...workspace.parsed.keys(), ...workspace.tabs.keys()])) {
      void (await workspace.parse(path))?.index;
      // A request that arrives meanwhile should not wait for all of this.
      await new Promise(setImmediate);
    }
  }
}

async function search(workspace: Workspace, anchors: Anchor[], clues: Clues): Promise<Offer[]> {
  const graph = new CallGraph(workspace);
  if (clues.goal === 'surroundings') return useOffers(graph, clues, await activate(graph, clues));
  const chooser = new FileChooser(workspace, clues);
  await chooser.parseBest();
  const activation = await activate(graph, clues);
  const files = [...workspace.parsed.values()];
  const corpus = files.filter(({ path }) => isProductPath(path));
  const findings: Findings = {
    files,
    corpus,
    anchors,
    clues,
    chooser,
    graph,
    activation,
    matcher: new WordMatcher(files, corpus),
  };
  const suspects = rankSuspects(findings);
  const offers = suspectOffers(suspects, findings, workspace.context);
  return clues.goal === 'fault' && !clues.ranTests
    ? [...offers, ...useOffers(graph, clues, activation)]
    : offers;
}
