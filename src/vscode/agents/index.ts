import type { ExtensionServices } from '../services';

export function registerAgents(services: ExtensionServices): void {
  void services;
}
