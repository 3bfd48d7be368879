import type { Draft } from '../../assembly/compose';
import { newConversation, type Conversation } from '../../attention/habituation';
import type { Item, Tier } from '../../base/item';
import { readInstructionFiles } from '../../warm/instruction-files';
import type { Assembler } from '../assembler';
import type { Scenes, SourcedScene } from '../scenes';
import type { Workspace } from '../workspace';
import { typedEdits } from './editor-view';
import type { HookCall } from './events';
import { failureKey, isEmpty, planPush, type Occasion, type Plan } from './plan';
import { pushableScene } from './privacy';
import { authorshipRemark, editorPointer, failurePointer, POINTER_TOKENS, withheldRemark } from './remarks';

/** Works out what a conversation lacks, and delivers it. */
export class Sender {
  constructor(private readonly parts: { workspace: Workspace; scenes: Scenes; assembler: Assembler }) {}

  /** The text to inject. It is empty when there is nothing to say. */
  async push(call: HookCall, occasion: Occasion): Promise<string> {
    const { workspace, scenes, assembler } = this.parts;
    const { settings } = workspace;
    const whole = await scenes.current();
    const scene = pushableScene(whole, settings);
    const before = this.conversationOf(call);

    const env = { HOME: workspace.userHome, ...call.env };
    const options = { alreadyKnown: readInstructionFiles(call.agent, call.cwd, env) };
    const persona = assembler.persona(scene, settings['budget.toolTokens'], options).items;
    const plan = planPush(occasion, { scene, persona, settings }, before);
    // With no conversation to remember it by, the same news would go with every prompt.
    if (isEmpty(plan) || (!call.conversation && occasion.intent && !plan.hot)) return '';

    const sendsHot = plan.hot !== undefined && !plan.pointerOnly;
    const tiers: Tier[] = sendsHot ? ['hot', 'warm'] : ['warm'];
    const draft = await assembler.draft(
      { ...scene, snapshot: { ...scene.snapshot, edits: typedEdits(scene) } },
      { forAgent: true, tiers, query: sendsHot ? occasion.intent?.text : undefined },
      options,
    );
    draft.items = draft.items.filter(({ id, tier }) => tier !== 'warm' || id in plan.warm);
    if (sendsHot) draft.items.push(...remarksOn(scene, whole));
    else addPointer(draft, plan, scene);

    const text = await this.deliver(call, draft, scene);
    if (text !== undefined) await this.record(call, plan, scene, occasion);
    return text ?? '';
  }

  /** Sends one item and nothing else that is hot. */
  async pushItem(call: HookCall, item: Item): Promise<string> {
    const { workspace, scenes, assembler } = this.parts;
    const scene = pushableScene(await scenes.current(), workspace.settings);
    const draft = await assembler.draft(scene, { forAgent: true, tiers: [] });
    return (await this.deliver(call, { ...draft, items: [item] }, scene)) ?? '';
  }

  conversationOf({ conversation }: HookCall): Readonly<Conversation> {
    return conversation ? this.parts.workspace.conversations.read(conversation) : newConversation();
  }

  /** Undefined when the hook has stopped waiting. The conversation is then as it was. */
  private async deliver(call: HookCall, draft: Draft, scene: SourcedScene): Promise<string | undefined> {
    const { workspace, assembler } = this.parts;
    const { agent, conversation, deadline = Infinity } = call;
    if (Date.now() > deadline) return undefined;
    const before = this.conversationOf(call);
    const { text } = await assembler.send(draft, scene, { receiver: `${agent} hook`, conversation });
    if (Date.now() <= deadline) return text;
    if (conversation)
      await workspace.conversations.update(conversation, (state) =>
        Object.assign(state, { situation: undefined }, before),
      );
    return undefined;
  }

  private async record(call: HookCall, plan: Plan, scene: SourcedScene, occasion: Occasion): Promise<void> {
    if (!call.conversation) return;
    await this.parts.workspace.conversations.update(call.conversation, (state) => {
      const pushed = (state.pushed ??= {});
      // What hot context crowded out gets one more turn, on its own.
      const settled = Object.entries(plan.warm).filter(([id]) => !plan.hot || id in state.sent);
      pushed.warm = { ...pushed.warm, ...Object.fromEntries(settled) };
      pushed.hot = plan.hot ?? pushed.hot;
      if (occasion.takesNews) pushed.failures = scene.failures.map(failureKey);
    });
  }
}

function remarksOn(scene: SourcedScene, whole: SourcedScene): Item[] {
  const [newest] = whole.failures;
  const isWithheld = newest && !scene.failures.includes(newest) && !scene.snapshot.mutes?.includes(newest.id);
  return [authorshipRemark(scene), isWithheld ? withheldRemark(newest) : undefined].flatMap(
    (item) => item ?? [],
  );
}

function addPointer(draft: Draft, { news, hot }: Plan, scene: SourcedScene): void {
  const [newest] = news;
  if (newest && draft.ceilings.tokens >= 100 && draft.ceilings.tiers.hot >= POINTER_TOKENS)
    draft.items.push(failurePointer(newest, news.length - 1, draft.tokenizer));
  else if (hot && scene.source === 'window' && scene.failures.length === 0) draft.items.push(editorPointer());
  else return;
  draft.ceilings.tiers.hot = Math.min(draft.ceilings.tiers.hot, POINTER_TOKENS);
}
