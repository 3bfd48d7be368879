// Rewrites the parts of package.json that have their source in code: settings and tools.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { loadSource } from './load-source.mjs';

const manifest = JSON.parse(readFileSync('package.json', 'utf8'));
manifest.contributes.configuration = (await loadSource('src/settings/manifest.ts')).configurationManifest();
if (existsSync('src/agents/tools/manifest.ts'))
  manifest.contributes.languageModelTools = (
    await loadSource('src/agents/tools/manifest.ts')
  ).toolsManifest();
writeFileSync('package.json', `${JSON.stringify(manifest, null, 2)}\n`);
