import type { ExtensionServices } from '../services';

export function registerArchive(services: ExtensionServices): void {
  void services;
}
