import { homedir } from 'node:os';
import { join } from 'node:path';
import { AttentionHistory } from '../attention/history';
import { workspaceFolder } from '../base/home';
import type { AddedItem } from '../base/item';
import type { StateFile } from '../base/state-file';
import { Archive } from '../cold/archive';
import type { Snapshot } from '../hot/snapshot';
import { loadTokenizer, type Tokenizer } from '../text/tokens';
import { Conversations } from './conversations';
import { HandleStore } from './handles';
import { SentLog, type Delivery } from './sent-log';
import { Site } from './site';
import { steeringFile, warmFile, type Steering } from './steering';

export interface TriadOptions {
  /** The project's folder. The default is the working directory. */
  root?: string;
  /** Where state and the archive live. The default is `TRIAD_HOME`, else `~/.context-triad`. */
  home?: string;
  /** Overrides for `triad.*` settings, keyed without the prefix. */
  settings?: Record<string, unknown>;
  /** The time in ms. */
  clock?: () => number;
  tokenizer?: Tokenizer;
  /** @internal The window that this engine serves. */
  editor?: { snapshot(): Promise<Snapshot> };
  /** @internal */
  editorUserFolder?: string;
  /** @internal */
  onDeliver?: (delivery: Delivery) => void;
}

/** One worktree's settings and stores. Opening it reads almost nothing, and writes nothing. */
export class Workspace extends Site {
  readonly userHome: string = homedir();
  readonly steering: StateFile<Steering>;
  readonly warm: StateFile<{ items: AddedItem[] }>;
  readonly history: AttentionHistory;
  readonly conversations: Conversations;
  readonly handles: HandleStore;
  readonly sent: SentLog;
  readonly archive: Archive;

  constructor(options: TriadOptions) {
    super(options);
    this.steering = steeringFile(this.folder);
    this.warm = warmFile(workspaceFolder(this.home, this.project.key));
    this.history = new AttentionHistory(join(this.folder, 'attention.json'));
    this.conversations = new Conversations(this.folder);
    this.handles = new HandleStore(this.home, this.now);
    this.sent = new SentLog(this.folder);
    this.archive = new Archive(this.archiveOptions);
  }

  async tokenizer(): Promise<Tokenizer> {
    return this.options.tokenizer ?? loadTokenizer(this.settings['budget.tokenizer']);
  }

  logDelivery(entry: Omit<Delivery, 'id' | 'at'>): void {
    const delivery = this.sent.add(entry, this.now());
    this.options.onDeliver?.(delivery);
  }
}
