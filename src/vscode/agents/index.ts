import type { ExtensionServices } from '../services';
import { serveThisWindow } from './window-socket';

export async function registerAgents(services: ExtensionServices): Promise<void> {
  await serveThisWindow(services);
}
