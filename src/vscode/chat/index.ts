import type { ExtensionServices } from '../services';

export function registerChat(services: ExtensionServices): void {
  void services;
}
