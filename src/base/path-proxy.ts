type Call = (path: string, args: unknown[]) => Promise<unknown>;

/** Read by `await`, `JSON.stringify` and the like, which must not be taken for remote calls. */
const NOT_REMOTE = new Set(['then', 'toJSON', 'toString', 'valueOf', 'constructor']);

/** An object on which `a.b(x)` becomes `call('a.b', [x])`. */
export function pathProxy<T>(call: Call, path: string[] = []): T {
  return new Proxy(path.length === 0 ? {} : () => {}, {
    get: (target, key): unknown =>
      typeof key === 'symbol' || NOT_REMOTE.has(key)
        ? Reflect.get(target, key)
        : pathProxy(call, [...path, key]),
    apply: (_target, _this, args: unknown[]) => call(path.join('.'), args),
  }) as T;
}

/** The other end: calls the method at a dotted path, on its owner. */
export function callPath(root: object, path: string, args: unknown[]): unknown {
  let owner: unknown;
  let member: unknown = root;
  for (const key of path.split('.')) {
    owner = member;
    member = (owner as Record<string, unknown> | undefined)?.[key];
  }
  if (typeof member !== 'function') throw new Error(`The engine has no method named ${path}.`);
  return Reflect.apply(member, owner, args);
}
