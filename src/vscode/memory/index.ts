import type { ExtensionServices } from '../services';

export function registerMemory(services: ExtensionServices): void {
  void services;
}
