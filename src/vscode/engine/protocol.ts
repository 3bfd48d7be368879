import type { ContextTriad } from '../../triad';

type Remote<T> = {
  readonly [Key in keyof T]: T[Key] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Awaited<Result>>
    : T[Key] extends object
      ? Remote<T[Key]>
      : never;
};

/** The facade as seen from another thread: every method, in every namespace, is async. */
export type RemoteTriad = Remote<ContextTriad>;

type TriadOptions = NonNullable<ConstructorParameters<typeof ContextTriad>[0]>;
export type Delivery = Parameters<NonNullable<TriadOptions['onDeliver']>>[0];
