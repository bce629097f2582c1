/** Anything that survives JSON. */
export type Stored = object | string;

export interface TableSpec<Value> {
  name: string;
  /** The value of a key that was never written, or has expired. */
  initial: Value;
  keepMs: number;
  /** The most keys that one process holds. The least recently used goes first. */
  keepMost: number;
  /** For this long after a value was seen in the shared store, a step that changes nothing need not ask again. */
  trustMs?: number;
  /** Joins this replica's copy with a newer one. Default: the newer one replaces it. */
  merge?(older: Value, newer: Value): Value;
  /** A vital value is sent to every replica at once, so that all know it even if the shared store then dies. */
  isVital?(value: Value): boolean;
}

/** A pure function from a value to the next one and a result. It may be run more than once. */
export type TableStep<Value, Result> = (value: Value) => [Value, Result];

/** Nobody waits for a `soon` step, so it may be put off for a few milliseconds to share another's round trip. */
export type Urgency = 'now' | 'soon';

/** JSON values by key. */
export interface Table<Value> {
  /** Runs a step atomically, among all replicas. It never rejects: with the shared store gone, local state serves. */
  update<Result>(key: string, step: TableStep<Value, Result>, urgency?: Urgency): Promise<Result>;
}

export interface RateLimit {
  requests: number;
  perSeconds: number;
}

/** Takes a token and resolves to 0, or else resolves to the milliseconds until the bucket is refilled. */
export type TakeToken = () => Promise<number>;

/** `local`: no shared store is configured. `cut-off`: one is, and it does not answer. */
export type Sharing = 'local' | 'shared' | 'cut-off';

/** Where a gateway keeps what its replicas must agree on. The rules live in the steps, so they are the same anywhere. */
export interface SharedState {
  readonly sharing: Sharing;
  table<Value extends Stored>(spec: TableSpec<Value>): Table<Value>;
  bucket(name: string, limit: RateLimit): Promise<TakeToken>;
  close(): Promise<void>;
}
