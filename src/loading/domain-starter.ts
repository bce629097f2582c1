import { isSeq, parseDocument } from 'yaml';
import { findDomain } from '../plan.js';
import { reachable } from '../policy/graph.js';
import { kindOfFile } from '../policy/layout.js';
import type { PolicyFile } from '../policy/policy.js';
import { referencesOf, SINGULAR } from '../policy/references.js';
import { parseWithDefaults } from './load.js';

function baselineFor(text: string, domains: readonly string[], others: readonly string[]): string {
  const document = parseDocument(text);
  for (const id of others) document.deleteIn(['domains', id]);
  const history = document.get('history');
  if (isSeq(history))
    history.items = history.items.filter((_, at) => domains.includes(history.getIn([at, 'domain']) as string));
  return document.toString({ lineWidth: 0 });
}

/** The policy files that these domains need. If the default domain is not among them, the first takes its place. */
export function filesForDomains(files: readonly PolicyFile[], names: readonly string[]): PolicyFile[] {
  const { policy, locate } = parseWithDefaults(files);
  const domains = names.map((name) => findDomain(policy, name));
  const others = Object.keys(policy.domains).filter((id) => !domains.includes(id));
  const references = referencesOf(policy);
  const usedBy = (file: string): string[] =>
    references.flatMap(({ path, collection, id }) => (locate(path).file === file ? locate([collection, id]).file : []));
  const needed = new Set(
    reachable(
      domains.map((id) => locate(['domains', id]).file),
      usedBy,
    ),
  );
  const defaultDomain = others.includes(policy.levels.defaultDomain) ? domains[0] : policy.levels.defaultDomain;
  return files.flatMap(({ path, text }) => {
    const kind = kindOfFile(path) ?? '';
    if (kind === 'baseline') return { path, text: baselineFor(text, domains, others) };
    if (kind === 'levels')
      return { path, text: text.replace(/^defaultDomain: .*/m, `defaultDomain: ${defaultDomain}`) };
    return kind in SINGULAR && !needed.has(path) ? [] : { path, text };
  });
}
