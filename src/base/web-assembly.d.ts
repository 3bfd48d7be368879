// Node has this global, but its types live only in the DOM library.
declare namespace WebAssembly {
  type Imports = Record<string, Record<string, unknown>>;
  interface WebAssemblyInstantiatedSource {
    instance: unknown;
    module: unknown;
  }
  function instantiate(bytes: Uint8Array, imports?: Imports): Promise<WebAssemblyInstantiatedSource>;
}
