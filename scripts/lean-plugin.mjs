/** Keeps costs out of start-up that tree shaking cannot see. */
export const leanPlugin = {
  name: 'lean',
  setup(bundler) {
    // A lazily imported zod brings all of its translations along.
    bundler.onLoad({ filter: /zod[\\/]v4[\\/]locales[\\/]index\.js$/ }, () => ({ contents: 'export {};' }));
    // Commander needs child processes only for subcommands that are other programs, and we have none.
    bundler.onResolve({ filter: /^node:child_process$/ }, ({ path, importer }) =>
      /node_modules[\\/]commander[\\/]/.test(importer) ? { path, namespace: 'unused' } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'unused' }, () => ({ contents: '' }));
    // Each file that imports an external module makes its own copy of the editor's whole API. They share one.
    bundler.onResolve({ filter: /^vscode$/ }, ({ path, namespace }) =>
      namespace === 'editor-api' ? { path, external: true } : { path, namespace: 'editor-api' },
    );
    bundler.onLoad({ filter: /^vscode$/, namespace: 'editor-api' }, () => ({
      contents: "export * from 'vscode';",
    }));
  },
};
