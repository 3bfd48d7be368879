import { compose, type Composition, type Draft } from '../assembly/compose';
import { noteItem, withMetadata } from '../assembly/note-items';
import type { Receipt } from '../assembly/receipt';
import { findEndings, newConversation, type Conversation } from '../attention/habituation';
import { queryMatcher } from '../attention/relevance';
import { describeError, InputError } from '../base/errors';
import { fileSubject, TIERS, type Item, type Tier } from '../base/item';
import { validate } from '../base/validate';
import { placesOfWork, standingErrors, type HotRequest, type Scene } from '../hot/hot-context';
import { languageOf } from '../hot/language';
import { inlineCode } from '../text/markdown';
import { redact } from '../text/redaction';
import { personaItems } from '../warm/persona';
import type { Memory } from './memory/memory';
import { assembleSchema, type AssembleRequest, type DeliverRequest } from './requests';
import type { Scenes, SourcedScene } from './scenes';
import { summarize } from './sent-log';
import type { Workspace } from './workspace';

export interface DraftOptions {
  /** The text of the receiver's instruction files. Persona rules that it holds are left out. */
  alreadyKnown?: string;
}

const MAX_QUERY_CHARACTERS = 20_000;
const MAX_FILES_IN_PLAY = 6;
const CLIPBOARD = 'clipboard';

/** The pipeline: scene, items of each tier, composition, and for a delivery the state that it advances. */
export class Assembler {
  constructor(
    private readonly workspace: Workspace,
    private readonly scenes: Scenes,
    private readonly memory: Memory,
  ) {}

  /** Writes nothing, so its handles do not expand. */
  async preview(request: AssembleRequest): Promise<Receipt> {
    return compose(await this.draft(await this.sceneFor(request), request)).receipt;
  }

  async assemble(request: AssembleRequest): Promise<Receipt> {
    const composition = compose(await this.draft(await this.sceneFor(request), request));
    this.saveHandles(composition);
    return composition.receipt;
  }

  async deliver(request: DeliverRequest): Promise<Receipt> {
    const scene = await this.sceneFor(request);
    const receipt = await this.send(await this.draft(scene, request), scene, request);
    if (request.query && !request.passive && scene.source === 'window')
      await this.memory.noteQuestion(request.query);
    return receipt;
  }

  /** Delivers a draft, which the caller may have narrowed or added to. */
  async send(draft: Draft, scene: Scene, request: DeliverRequest): Promise<Receipt> {
    const { workspace } = this;
    const id = request.conversation ?? (request.receiver === CLIPBOARD ? CLIPBOARD : undefined);
    const isAfresh = request.conversation === undefined && !request.changesOnly;
    const composition =
      id === undefined
        ? compose(draft)
        : await workspace.conversations.update(id, (conversation) => {
            if (isAfresh) Object.assign(conversation, newConversation(), { situation: undefined });
            return composeChanges(draft, scene, conversation);
          });
    this.saveHandles(composition);

    const { receipt, sent } = composition;
    const summary = summarize(receipt);
    const archiveIds = sent.flatMap((item) => item.archiveIds ?? []);
    if (receipt.text || summary.alreadySent.length > 0)
      workspace.logDelivery({ ...summary, receiver: request.receiver, archiveIds });
    if (request.passive) return receipt;
    await workspace.history.recordDelivery(sent, scene.now);
    if (workspace.steering.read().attachments.some((attached) => archiveIds.includes(attached.id))) {
      await workspace.steering.update((state) => {
        state.attachments = state.attachments.filter((attached) => !archiveIds.includes(attached.id));
      });
    }
    return receipt;
  }

  async draft(scene: SourcedScene, request: AssembleRequest, options: DraftOptions = {}): Promise<Draft> {
    const { workspace } = this;
    const { settings, problems } = workspace.configuration.current();
    const { snapshot, files, now } = scene;
    const hotRequest = await this.hotRequest(request);
    const { query, budget, tokenizer } = hotRequest;
    const wants = (tier: Tier): boolean => (request.tiers ?? TIERS).includes(tier);

    const hot = await this.scenes.hot.items(scene, hotRequest, wants('hot'));
    const pointers = wants('hot') ? await this.memory.pointers(scene) : [];
    const persona = wants('warm')
      ? this.persona(scene, budget, options)
      : { items: [], skipped: [], problems: [] };
    const recalled = wants('cold') ? await this.recall(request, budget) : { items: [], notices: [] };
    const noteOptions = { budget, matchQuery: queryMatcher(query) };
    const notes = (snapshot.notes ?? [])
      .filter(({ tier }) => wants(tier))
      .map((note) => noteItem(note, noteOptions));
    const stored = [...notes, ...recalled.items];

    const active = snapshot.tabs?.find((tab) => tab.active);
    const cap = (tier: Tier): number => request.caps?.[tier] ?? (settings[`budget.${tier}`] || Infinity);
    return {
      items: [
        ...persona.items,
        ...(request.includeMetadata ? stored.map(withMetadata) : stored),
        ...hot.items,
        ...pointers,
      ],
      pins: snapshot.pins ?? [],
      mutes: snapshot.mutes ?? [],
      activeSubject: active && fileSubject(files.display(active.path)),
      query,
      ceilings: {
        tokens: budget,
        characters:
          request.maxCharacters ?? (request.forAgent ? settings['budget.toolCharacters'] : Infinity),
        tiers: { hot: cap('hot'), warm: cap('warm'), cold: cap('cold') },
      },
      tokenizer,
      settings,
      history: workspace.history.at(now),
      mode: hot.mode,
      now,
      source: scene.source,
      skipped: [...hot.skipped, ...persona.skipped],
      notices: [...scene.notices, ...problems, ...persona.problems, ...recalled.notices],
    };
  }

  persona(
    scene: Scene,
    budget: number,
    { alreadyKnown }: DraftOptions = {},
  ): ReturnType<typeof personaItems> {
    const { files, snapshot } = scene;
    const changed = [...(snapshot.git?.diff ?? '').matchAll(/^\+\+\+ b\/(.+?)\t?$/gm)].flatMap(
      (match) => match[1] ?? [],
    );
    const atWork = placesOfWork(scene).map(({ path }) => path);
    const inPlay = [
      ...new Set(atWork.length > 0 ? atWork : [...(snapshot.tabs ?? []).map(({ path }) => path), ...changed]),
    ];
    return personaItems({
      layers: this.workspace.configuration.current().layers,
      root: files.root,
      userHome: this.workspace.userHome,
      files: inPlay.slice(0, MAX_FILES_IN_PLAY).map((path) => ({
        path: files.absolute(path),
        language: files.tabOf(path)?.language ?? languageOf(path),
      })),
      exclusions: files.exclusions,
      alreadyKnown,
      budget,
    });
  }

  async hotRequest(request: AssembleRequest): Promise<HotRequest> {
    const { settings, trusted } = this.workspace.configuration.current();
    return {
      query: redact(request.query ?? '').text.slice(0, MAX_QUERY_CHARACTERS),
      budget: request.budget ?? settings[request.forAgent ? 'budget.toolTokens' : 'budget.tokens'],
      mode: request.mode ?? settings['attention.mode'],
      tokenizer: await this.workspace.tokenizer(),
      settings,
      useGit: trusted,
    };
  }

  private async sceneFor(request: AssembleRequest): Promise<SourcedScene> {
    validate(assembleSchema, request, 'request');
    return this.scenes.current(request);
  }

  /** The only way into the archive: an explicit query, or a hit that the user attached. */
  private async recall(
    request: AssembleRequest,
    budget: number,
  ): Promise<{ items: Item[]; notices: string[] }> {
    const { archive, settings, steering } = this.workspace;
    if (request.allProjects && request.forAgent && !settings['archive.toolsSearchAllProjects']) {
      throw new InputError(
        'all_projects: searching other projects needs the setting triad.archive.toolsSearchAllProjects.',
      );
    }
    const attachments = request.snapshot === undefined ? steering.read().attachments : [];
    const attached = await Promise.all(
      attachments.map(({ id, query = '' }) =>
        archive
          .recall({ query, ids: [id], budget })
          .then((items) => items.filter((item) => item.archiveIds?.[0] === id)),
      ),
    );
    const query = request.recall?.trim();
    const found = query ? await archive.recall({ query, allProjects: request.allProjects, budget }) : [];
    const items = new Map(
      [...found, ...attached.flat().map((item) => ({ ...item, pinned: true }))].map((item) => [
        item.id,
        item,
      ]),
    );
    const notices =
      query && found.length === 0
        ? [`The archive has no match for ${inlineCode(redact(query).text, 80)}.`]
        : [];
    return { items: [...items.values()], notices };
  }

  /** A full disk must not cost the user their context. */
  private saveHandles({ records, receipt }: Composition): void {
    try {
      this.workspace.handles.save(records);
    } catch (error) {
      receipt.notices.push(`Handles could not be saved, so they will not expand: ${describeError(error)}`);
    }
  }
}

/** Adds word of the errors that have gone since the conversation heard of them. */
function composeChanges(draft: Draft, scene: Scene, conversation: Conversation): Composition {
  const isResolved = (id: string, subject: string): boolean =>
    scene.retired.has(id) ||
    (scene.snapshot.tabs ?? []).some(({ path }) => fileSubject(scene.files.display(path)) === subject);
  const endings =
    draft.source === 'git' ? { ids: [] } : findEndings(conversation, standingErrors(scene), isResolved);
  const composition = compose(
    { ...draft, items: [...draft.items, ...(endings.item ? [endings.item] : [])] },
    conversation,
  );
  if (composition.sent.some(({ id }) => id === endings.item?.id)) {
    for (const id of [...endings.ids, endings.item?.id ?? '']) delete conversation.sent[id];
  }
  return composition;
}
