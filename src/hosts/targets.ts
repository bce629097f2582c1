import type { Composition } from '../compose.js';
import type { Policy } from '../policy/policy.js';
import { exportClaudeCode } from './claude-code/export.js';
import { exportCodex } from './codex/export.js';
import { exportDsh } from './dsh/export.js';
import type { EmittedFile } from './emitted.js';
import { exportPi } from './pi/export.js';

/** Gives a host's files, with paths relative to `state/<host>/`. Each must carry `GENERATED_NOTE`. */
type Exporter = (policy: Policy, composition: Composition) => EmittedFile[];

export const TARGETS = {
  'claude-code': exportClaudeCode,
  codex: exportCodex,
  dsh: exportDsh,
  pi: exportPi,
} satisfies Record<string, Exporter>;

export type Target = keyof typeof TARGETS;
export const TARGET_NAMES = Object.keys(TARGETS) as Target[];
