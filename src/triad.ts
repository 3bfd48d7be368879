import type { Expansion } from './assembly/expansion';
import type { Receipt } from './assembly/receipt';
import type { AddedItem, Pin, Skipped, Tier } from './base/item';
import type { Archive } from './cold/archive';
import { AddedItems } from './engine/added-items';
import { Assembler } from './engine/assembler';
import { outcomeOf, pasteFlat, type Outcome } from './engine/compare';
import { expandHandle } from './engine/expand';
import { Memory } from './engine/memory/memory';
import { Push } from './engine/push/push';
import type { AssembleRequest, DeliverRequest, ExpandRequest, NewItem } from './engine/requests';
import { Scenes } from './engine/scenes';
import type { Delivery } from './engine/sent-log';
import { Steer } from './engine/steer';
import type { Attachment } from './engine/steering';
import { Workspace, type TriadOptions } from './engine/workspace';
import { gateSnapshot } from './hot/export-snapshot';
import type { Snapshot } from './hot/snapshot';
import type { Configuration } from './settings/resolve';
import type { Settings } from './settings/schema';

export interface TriadState {
  root: string;
  paused: boolean;
  hot: { added: number; pins: Pin[]; mutes: string[]; tabs: number; diagnostics: number; failures: number };
  warm: { added: number };
  cold: { records: number; attached: string[] };
  /** True when a terminal's commands cannot be captured. */
  shellIntegrationMissing: boolean;
}

/** @internal */
export interface PersonaInForce {
  entries: { id: string; kind: string; label: string; origin?: string; text?: string }[];
  skipped: Skipped[];
  problems: string[];
}

/** The one facade that every front end calls. Its methods are async and pass plain data. */
export class ContextTriad {
  /** @internal */
  readonly archive: Archive;
  /** @internal */
  readonly memory: Memory;
  /** @internal What hooks send unasked. */
  readonly push: Push;

  readonly #workspace: Workspace;
  readonly #scenes: Scenes;
  readonly #assembler: Assembler;
  readonly #added: AddedItems;
  readonly #steer: Steer;

  constructor(options: TriadOptions = {}) {
    const workspace = (this.#workspace = new Workspace(options));
    const scenes = (this.#scenes = new Scenes(workspace));
    const memory = (this.memory = new Memory(workspace, scenes));
    const assembler = (this.#assembler = new Assembler(workspace, scenes, memory));
    this.#added = new AddedItems(workspace);
    this.#steer = new Steer(workspace, scenes);
    this.archive = workspace.archive;
    this.push = new Push({ workspace, scenes, assembler, memory });
  }

  /** The context and its Receipt. It changes no ranking state, so the same inputs give the same bytes. */
  assemble(request: AssembleRequest = {}): Promise<Receipt> {
    return this.#assembler.assemble(request);
  }

  /** The text behind a handle, a page at a time when it is long. */
  expand(handle: string, request: ExpandRequest = {}): Promise<Expansion> {
    return expandHandle(this.#workspace, this.#scenes, handle, request);
  }

  /** Stores text in a tier, redacted. The write is on disk when this resolves. */
  add(tier: Tier, item: NewItem): Promise<AddedItem> {
    return this.#added.add(tier, item);
  }

  /** What was added to a tier. With a `query`, the cold tier gives whatever in the archive matches. */
  read(tier: Tier, options: { query?: string } = {}): Promise<AddedItem[]> {
    return this.#added.read(tier, options.query);
  }

  /** Removes an added item or an archived record. False when nothing has that id. */
  remove(id: string): Promise<boolean> {
    return this.#added.remove(id);
  }

  /**
   * Hot loses its notes, pins, mutes, and past commands and edits. Warm loses its added items, never the
   * persona in settings. Cold loses this project's notes, and its imported history only with `includeImported`.
   */
  clear(tier: Tier, options: { includeImported?: boolean } = {}): Promise<void> {
    return this.#added.clear(tier, options.includeImported === true);
  }

  async state(): Promise<TriadState> {
    const { root, steering, warm, archive } = this.#workspace;
    const { snapshot, failures } = await this.#scenes.evenIfPaused();
    const { paused, notes, pins, mutes, attachments } = structuredClone(steering.read());
    const [tabs, diagnostics] = [snapshot.tabs?.length ?? 0, snapshot.diagnostics?.length ?? 0];
    return {
      root,
      paused,
      hot: { added: notes.length, pins, mutes, tabs, diagnostics, failures: failures.length },
      warm: { added: warm.read().items.length },
      cold: { records: (await archive.status()).project, attached: attachments.map(({ id }) => id) },
      shellIntegrationMissing: snapshot.shellIntegrationMissing ?? false,
    };
  }

  /** Keeps a file, some of its lines, or an item in every context. */
  pin(target: Pin): Promise<void> {
    return this.#steer.pin(target);
  }

  unpin(target: Pin): Promise<void> {
    return this.#steer.unpin(target);
  }

  /** Keeps an item or a subject, by its id in the Receipt, out of every context. */
  mute(id: string): Promise<void> {
    return this.#steer.mute(id);
  }

  unmute(id: string): Promise<void> {
    return this.#steer.unmute(id);
  }

  /** @internal Like `assemble`, but writes nothing: for views that redraw as the user types. */
  preview(request: AssembleRequest = {}): Promise<Receipt> {
    return this.#assembler.preview(request);
  }

  /** @internal Assembles for a receiver. It shows in the Sent list, and advances habituation, surprise and use. */
  deliver(request: DeliverRequest): Promise<Receipt> {
    return this.#assembler.deliver(request);
  }

  /** @internal Puts an archive hit into the next context. */
  attach(hit: Attachment): Promise<void> {
    return this.#steer.attach(hit);
  }

  /** @internal */
  detach(id: string): Promise<void> {
    return this.#steer.detach(id);
  }

  /** @internal Newest first. */
  async sent(): Promise<Delivery[]> {
    return this.#workspace.sent.list();
  }

  /** @internal */
  async clearSent(): Promise<void> {
    this.#workspace.sent.removeWhere(() => true);
  }

  /** @internal The persona for the files in play, and where each part is set. */
  async persona(): Promise<PersonaInForce> {
    const scene = await this.#scenes.evenIfPaused();
    const { items, skipped, problems } = this.#assembler.persona(
      scene,
      this.#workspace.settings['budget.tokens'],
    );
    return {
      entries: items.map(({ id, kind, label, origin, rungs }) => ({
        id,
        kind,
        label,
        origin,
        text: rungs[0]?.markdown,
      })),
      skipped,
      problems,
    };
  }

  /** @internal */
  async settings(): Promise<Settings> {
    return this.#workspace.settings;
  }

  /** @internal Takes a window's settings and mirrors them for runs without one. Returns a line for each invalid one. */
  async configure(configuration: Configuration): Promise<string[]> {
    await this.#workspace.configuration.adopt(configuration);
    return this.#workspace.configuration.current().problems;
  }

  /** @internal While paused, every channel refuses with a `PausedError`. */
  async setPaused(paused: boolean): Promise<void> {
    await this.#workspace.steering.update((state) => (state.paused = paused));
  }

  /** @internal */
  async isPaused(): Promise<boolean> {
    return this.#workspace.steering.read().paused;
  }

  /** @internal The current snapshot behind the gate, complete enough to replay. */
  async exportSnapshot(): Promise<Snapshot> {
    const { snapshot, files } = await this.#scenes.current();
    return gateSnapshot(snapshot, files);
  }

  /** @internal What this configuration keeps of a snapshot, or with `flat` what pasting by hand would. Writes nothing. */
  async replay(request: AssembleRequest, flat = false): Promise<Outcome> {
    if (!flat) return outcomeOf(await this.preview(request));
    const { budget, tokenizer } = await this.#assembler.hotRequest(request);
    return pasteFlat(await this.#scenes.current(request), budget, tokenizer);
  }

  /** @internal Looks at the editor without sending anything, to feed memory and to warm the caches. */
  async observe(): Promise<void> {
    if (await this.isPaused()) return;
    const scene = await this.#scenes.current();
    await this.memory.observe(scene);
    await this.#scenes.hot.warm(scene, await this.#assembler.hotRequest({}));
  }

  /** @internal Forgets what pinning, muting, expanding and recalling have taught the ranking. */
  resetUse(): Promise<void> {
    return this.#workspace.history.reset();
  }
}
