import type { Composition } from '../compose.js';
import type { Policy } from '../policy/policy.js';
import { exportDsh } from './dsh/export.js';
import type { EmittedFile } from './emitted.js';

/** Gives a host's files, with paths relative to `state/<host>/`. Each must carry `GENERATED_NOTE`. */
type Exporter = (policy: Policy, composition: Composition) => EmittedFile[];

export const TARGETS = { dsh: exportDsh } satisfies Record<string, Exporter>;

export type Target = keyof typeof TARGETS;
export const TARGET_NAMES = Object.keys(TARGETS) as Target[];
