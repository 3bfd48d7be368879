import { dirname, join } from 'node:path';
import * as vscode from 'vscode';
import { describeError } from '../base/errors';
import { triadHome } from '../base/home';
import { registerAgents } from './agents';
import { registerArchive } from './archive';
import { registerChat } from './chat';
import { pathProxy } from './engine/path-proxy';
import type { Delivery, RemoteTriad } from './engine/protocol';
import { showError } from './errors';
import { registerMemory } from './memory';
import { registerPanel } from './panel';
import type { ExtensionServices } from './services';
import { StatusBar } from './status-bar';

/** A feature may be async, but activation never waits for it. */
type Feature = (services: ExtensionServices) => unknown;

const FEATURES: Record<string, Feature> = {
  panel: registerPanel,
  archive: registerArchive,
  chat: registerChat,
  agents: registerAgents,
  memory: registerMemory,
};

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel('Context Triad', { log: true });
  const statusBar = new StatusBar();
  const changed = new vscode.EventEmitter<void>();
  const delivered = new vscode.EventEmitter<Delivery>();
  context.subscriptions.push(log, statusBar, changed, delivered);
  const home = triadHome();
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath;
  const notReady = (): Promise<never> => Promise.reject(new Error('The engine is not connected.'));
  const services: ExtensionServices = {
    context,
    log,
    triad: pathProxy<RemoteTriad>(notReady),
    home,
    root: folder ?? join(home, 'no-folder'),
    hasFolder: folder !== undefined,
    editorUserFolder: dirname(dirname(context.globalStorageUri.fsPath)),
    onDidChange: changed.event,
    notifyChanged: () => changed.fire(),
    onDidDeliver: delivered.event,
    showError: (error) => void showError(log, error),
    registerCommand: (id, run) => {
      const guarded = async (...args: Parameters<typeof run>): Promise<unknown> => {
        try {
          return await run(...args);
        } catch (error) {
          return services.showError(error);
        }
      };
      context.subscriptions.push(vscode.commands.registerCommand(id, guarded));
    },
    copyContext: notReady,
    setStatusHint: (owner, hint) => statusBar.setHint(owner, hint),
  };
  for (const [name, register] of Object.entries(FEATURES)) void start(name, register, services);
}

async function start(name: string, register: Feature, services: ExtensionServices): Promise<void> {
  try {
    await register(services);
  } catch (error) {
    services.log.error(`Could not start ${name}: ${describeError(error)}`);
  }
}
