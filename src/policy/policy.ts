import type { GradingRules } from '../grading/rules.js';
import type { KeyPath } from '../input/validate.js';
import type { Position } from '../problems.js';
import type { ModelsFile } from '../routing/models.schema.js';
import type {
  ActionCase,
  BaselineFile,
  CasesFile,
  DomainFile,
  GradingCase,
  LevelsFile,
  RoleFile,
  StrategyFile,
  SuiteFile,
} from './policy.schema.js';

/** Everything that decisions are made from, as plain JSON. */
export interface Policy {
  levels: LevelsFile;
  baseline: BaselineFile;
  models: ModelsFile;
  grading: GradingRules;
  domains: Record<string, DomainFile>;
  roles: Record<string, RoleFile>;
  suites: Record<string, SuiteFile>;
  strategies: Record<string, StrategyFile>;
  /** The guidance of the nested policies that a task reaches. */
  nestedGuidance?: string[];
}

export type Collection = 'domains' | 'roles' | 'suites' | 'strategies';

export interface LocatedCase extends GradingCase {
  kind: CasesFile['kind'];
  position: Position;
}

export interface LocatedActionCase extends ActionCase {
  position: Position;
}

/** A policy with its test cases and the place of each value in its files. */
export interface PolicySource {
  policy: Policy;
  cases: LocatedCase[];
  actionCases: LocatedActionCase[];
  /** The files that it was read from, relative to the policy root. */
  files: string[];
  /** The project has no policy of its own. */
  builtIn?: boolean;
  /** Takes a path into `policy`, such as `['domains', 'site', 'tier']`. The file is relative to the policy root. */
  locate(path: KeyPath): Position;
}

/** A file under the policy root; its path is relative to the root, with `/` between folders. */
export interface PolicyFile {
  path: string;
  text: string;
}

/** Looks up a name that a user chose, which may be `constructor`. */
export function lookUp<Value>(table: Readonly<Record<string, Value>>, name: string): Value | undefined {
  return Object.hasOwn(table, name) ? table[name] : undefined;
}

/** For a reference that loading has already resolved. */
export function resolved<Value>(table: Readonly<Record<string, Value>>, name: string): Value {
  const value = lookUp(table, name);
  if (value === undefined) throw new Error(`"${name}" is not in the policy`);
  return value;
}
