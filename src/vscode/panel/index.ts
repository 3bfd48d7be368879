import type { ExtensionServices } from '../services';

export function registerPanel(services: ExtensionServices): void {
  void services;
}
