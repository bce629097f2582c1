import { validateVocabularyFile } from '../generated/grading.js';
import { validateModelsFile } from '../generated/models.js';
import {
  validateBaselineFile,
  validateCasesFile,
  validateDomainFile,
  validateId,
  validateLevelsFile,
  validateRoleFile,
  validateStrategyFile,
  validateSuiteFile,
} from '../generated/policy.js';
import type { KeyPath, Validator } from '../input/validate.js';
import type { Located } from '../input/yaml.js';
import { InputError, type Position, type Problem } from '../problems.js';
import { checkModels } from '../routing/check-models.js';
import { type FileKind, kindOfFile } from './layout.js';
import type { LocatedCase, PolicyFile, PolicySource } from './policy.js';
import type { CasesFile } from './policy.schema.js';
import { type ReadFile, readPolicyFile } from './read-file.js';
import { buildGradingRules } from './vocabulary.js';

type Documents<Value> = Map<string, Located<Value>>;

function idOf({ value, file }: ReadFile<{ id?: string }>): string {
  const id = value.id ?? file.replace(/^.*\/|\.ya?ml$/gi, '').normalize('NFC');
  if (validateId(id)) return id;
  const remedy = 'An id is at most 40 letters and digits, joined by - or _. Rename the file, or give it an "id".';
  throw new InputError({ file, line: 1, cause: 'the file name cannot serve as an id', remedy });
}

/** Hosts ignore letter case and read `_` as `-`, so ids that differ only in those are the same id. */
function byId<Value extends { id?: string }>(documents: readonly ReadFile<Value>[]): Documents<Value> {
  const taken = new Map<string, string>();
  const entries = documents.map((document) => {
    const id = idOf(document);
    const key = id.toLowerCase().replaceAll('_', '-');
    const first = taken.get(key);
    if (first) throw new InputError({ ...document.locate(['id']), cause: `duplicate id "${id}": ${first} has it too` });
    taken.set(key, document.file);
    return [id, document] as const;
  });
  return new Map(entries.sort(([a], [b]) => (a < b ? -1 : 1)));
}

function valuesOf<Value>(documents: Documents<Value>): Record<string, Value> {
  return Object.fromEntries([...documents].map(([id, { value }]) => [id, value]));
}

function only<Value>([first, second]: readonly Located<Value>[], name: string): Located<Value> {
  if (!first) {
    const remedy = 'Put it back, or run "tiergate init" to write the default one.';
    throw new InputError({ file: `orchestration/${name}.yaml`, cause: 'no such file, and a policy needs it', remedy });
  }
  if (!second) return first;
  throw new InputError({ ...second.locate([]), cause: `${first.locate([]).file} exists too; keep one of them` });
}

/** The position is looked up only when a finding needs it. */
function withPosition<Case extends object>(each: Case, locate: () => Position): Case & { position: Position } {
  return {
    ...each,
    get position(): Position {
      return locate();
    },
  };
}

function casesOf({ value, locate }: Located<CasesFile>): LocatedCase[] {
  return value.cases.map((each, index) => withPosition({ ...each, kind: value.kind }, () => locate(['cases', index])));
}

/** Parses every file and reports the faults of all of them at once. References are checked later. */
export function parsePolicy(files: readonly PolicyFile[]): PolicySource {
  const problems: Problem[] = [];
  const parseAll = <Value>(kind: FileKind, validator: Validator<Value>): ReadFile<Value>[] =>
    files.flatMap((file) => {
      try {
        return kindOfFile(file.path) === kind ? [readPolicyFile(file, validator)] : [];
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        problems.push(...error.problems);
        return [];
      }
    });

  const settings = {
    levels: parseAll('levels', validateLevelsFile),
    baseline: parseAll('baseline', validateBaselineFile),
    models: parseAll('models', validateModelsFile),
  };
  const collections = {
    domains: byId(parseAll('domains', validateDomainFile)),
    roles: byId(parseAll('roles', validateRoleFile)),
    suites: byId(parseAll('suites', validateSuiteFile)),
    strategies: byId(parseAll('strategies', validateStrategyFile)),
  };
  const vocabulary = parseAll('vocabulary', validateVocabularyFile);
  const caseFiles = parseAll('cases', validateCasesFile);
  problems.push(...settings.models.flatMap(checkModels));
  if (problems.length > 0) throw new InputError(problems);

  const levels = only(settings.levels, 'levels');
  const baseline = only(settings.baseline, 'baseline');
  const models = only(settings.models, 'models');
  const grading = { value: levels.value.grading, locate: (path: KeyPath) => levels.locate(['grading', ...path]) };
  return {
    policy: {
      levels: levels.value,
      baseline: baseline.value,
      models: models.value,
      grading: buildGradingRules(grading, vocabulary),
      domains: valuesOf(collections.domains),
      roles: valuesOf(collections.roles),
      suites: valuesOf(collections.suites),
      strategies: valuesOf(collections.strategies),
    },
    cases: caseFiles.flatMap(casesOf),
    actionCases: caseFiles.flatMap(({ value, locate }) =>
      value.actions.map((each, index) => withPosition(each, () => locate(['actions', index]))),
    ),
    files: files.map(({ path }) => path),
    locate([section, ...path]: KeyPath): Position {
      if (section === 'levels' || section === 'baseline' || section === 'models') {
        return { levels, baseline, models }[section].locate(path);
      }
      const document = collections[section as keyof typeof collections].get(String(path[0]));
      return (document ?? levels).locate(path.slice(1));
    },
  };
}
