import { type Document, isMap, isScalar, isSeq, parseDocument, visit, type YAMLMap } from 'yaml';
import { foldTyping } from '../input/validate.js';
import { withLineFeeds } from '../input/yaml.js';
import { InputError } from '../problems.js';
import { HOST_DEFAULT_ROUNDS, type ReviewPolicy, ROUND_FIELDS, recordOf } from '../tiers.js';
import { lookUp, type Policy, resolved } from './policy.js';
import type { BaselineRecord } from './policy.schema.js';

/** A new domain starts at what it would run on with no tiers: its declaration, else the host's defaults. */
export function adoption(policy: Policy, domain: string, reason?: string): BaselineRecord {
  if (lookUp(policy.baseline.domains, domain)) {
    const remedy = `To make it heavier: tiergate baseline raise ${domain} FIELD=N --reason "…"`;
    throw new InputError({ cause: `domain "${domain}" is already in the baseline`, remedy });
  }
  const declared = resolved(policy.domains, domain).reviewPolicy;
  const to = recordOf(ROUND_FIELDS, (field) => declared?.[field] ?? HOST_DEFAULT_ROUNDS[field]);
  return { domain, to, reason: reason?.trim() || 'A new domain, adopted at the rounds that it would run on.' };
}

export function raise(policy: Policy, domain: string, values: Partial<ReviewPolicy>, reason: string): BaselineRecord {
  const present = lookUp(policy.baseline.domains, domain);
  if (!present) {
    const remedy = `Run: tiergate baseline adopt ${domain}`;
    throw new InputError({ cause: `domain "${domain}" is not in the baseline yet`, remedy });
  }
  if (!reason.trim()) throw new InputError({ cause: 'the reason is blank', remedy: 'Say why it needs more rounds.' });
  const from = recordOf(ROUND_FIELDS, (field) => present[field]);
  const notHigher = ROUND_FIELDS.find((field) => (values[field] ?? Number.POSITIVE_INFINITY) <= from[field]);
  if (notHigher) {
    throw new InputError({
      cause: `${notHigher} of "${domain}" is ${from[notHigher]}, so ${values[notHigher]} is no raise`,
      remedy: 'To lower a value, edit the baseline file; that needs no reason.',
    });
  }
  return { domain, from, to: { ...from, ...values }, reason: reason.trim() };
}

function roundsNode(document: Document, rounds: ReviewPolicy): YAMLMap {
  return document.createNode({ ...rounds }, { flow: true }) as YAMLMap;
}

/** An edit of an anchored value would change every domain that shares it, so each gets its own copy first. */
function expandAliases(document: Document): void {
  visit(document, {
    Alias: (_, alias) => document.createNode(alias.toJS(document, { maxAliasCount: -1 }), { flow: true }),
  });
}

/** The key as the file spells it, such as `CodeMaxRounds` or the number 2024. */
function keyAsWritten(map: unknown, name: string): unknown {
  const keys = isMap(map) ? map.items.flatMap(({ key }) => (isScalar(key) ? [key.value] : [])) : [];
  return keys.find((key) => key === name) ?? keys.find((key) => foldTyping(String(key)) === foldTyping(name)) ?? name;
}

/** The baseline file with the record applied. Its comments and line endings are kept. */
export function withRecord(text: string, { domain, from, to, reason }: BaselineRecord): string {
  const document: Document = parseDocument(withLineFeeds(text), { merge: true, uniqueKeys: false });
  expandAliases(document);
  if (!isMap(document.get('domains'))) document.set('domains', document.createNode({}));
  if (!isSeq(document.get('history'))) document.set('history', document.createNode([]));
  const values = from && document.getIn(['domains', keyAsWritten(document.get('domains'), domain)]);
  if (isMap(values)) for (const field of ROUND_FIELDS) values.set(keyAsWritten(values, field), to[field]);
  else document.setIn(['domains', domain], roundsNode(document, to));
  const entry = { domain, from: from && roundsNode(document, from), to: roundsNode(document, to), reason };
  document.addIn(['history'], document.createNode(entry));
  const edited = document.toString({ lineWidth: 0 });
  return text.includes('\r\n') ? edited.replace(/\r?\n/g, '\r\n') : edited;
}
