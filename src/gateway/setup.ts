import { dirname, join, resolve } from 'node:path';
import type { GradingRules } from '../grading/index.js';
import { loadSnapshot } from '../loading/snapshot.js';
import { InputError } from '../problems.js';
import { type Budget, budgetOf } from '../routing/budget.js';
import type { Scorer } from '../routing/demand.js';
import type { ModelsFile } from '../routing/models.schema.js';
import { MEBIBYTE, readText } from '../storage/text.js';
import { findWorkspace, type WorkspaceOptions } from '../storage/workspace.js';
import { type Gear, recordOf, TIERS, type Tier } from '../tiers.js';

export interface RouterOptions extends WorkspaceOptions {
  /** The path of a models file, or its contents as an object. Default: the policy's `orchestration/models.yaml`. */
  models?: string | object;
  /** Where keys are read from. Default: `process.env`. */
  env?: Readonly<Record<string, string | undefined>>;
  /** Takes the log, a JSON object a line. Default: stderr. */
  log?: { write(line: string): unknown };
  /** `false` keeps no ledger. */
  ledger?: boolean;
  /** Replaces the rule score, and any scorer that the models file names. */
  scorer?: Scorer;
}

/** Everything that a router is built from, read and checked. */
export interface Setup {
  models: ModelsFile;
  grading: GradingRules;
  tierGears: Record<Tier, Gear>;
  budgets: Record<Tier, Budget>;
  scorer?: Scorer;
  env: NonNullable<RouterOptions['env']>;
  log: NonNullable<RouterOptions['log']>;
  /** Where the guard keeps its sessions, and the gateway its ledger. */
  localDir: string;
  ledger: boolean;
}

async function loadModels(given: string | object, cwd: string): Promise<ModelsFile> {
  const [{ parseYaml }, { validateModelsFile }, { checkModels }] = await Promise.all([
    import('../input/yaml.js'),
    import('../generated/models.js'),
    import('../routing/check-models.js'),
  ]);
  const [name, text] =
    typeof given === 'string'
      ? [given, readText(resolve(cwd, given), MEBIBYTE, given)]
      : ['models', JSON.stringify(given)];
  const models = parseYaml(name, text, validateModelsFile);
  const problems = checkModels(models);
  if (problems.length > 0) throw new InputError(problems);
  return models.value;
}

async function loadScorer(file: string): Promise<Scorer> {
  const [{ readFastSlow }, { scorePrompt }] = await Promise.all([
    import('../recovery/files/store.js'),
    import('../recovery/fast-slow.js'),
  ]);
  const model = readFastSlow(file);
  return (request) => scorePrompt(model, request);
}

export async function loadSetup(options: RouterOptions): Promise<Setup> {
  const { models: given, cwd = process.cwd(), env = process.env, log = process.stderr, ledger = true } = options;
  const workspace = findWorkspace(options);
  const { policy } = await loadSnapshot(workspace);
  const models = given === undefined ? policy.models : await loadModels(given, cwd);
  const policyFolder = join(workspace.root ?? cwd, 'orchestration');
  const folder = typeof given === 'string' ? dirname(given) : given ? '.' : policyFolder;
  const { scorer: scorerFile } = models.routing.choice;
  return {
    models,
    grading: policy.grading,
    tierGears: recordOf(TIERS, (tier) => policy.levels.tiers[tier].gear),
    budgets: recordOf(TIERS, (tier) => budgetOf(policy.levels, tier)),
    scorer: options.scorer ?? (scorerFile ? await loadScorer(resolve(cwd, folder, scorerFile)) : undefined),
    env,
    log,
    localDir: workspace.localDir,
    ledger,
  };
}
