import { diffLines } from 'diff';
import {
  Document,
  isMap,
  isNode,
  isPair,
  isSeq,
  type Node,
  parseDocument,
  visit,
  type YAMLMap,
  type YAMLSeq,
} from 'yaml';
import { InputError } from '../../problems.js';
import type { DshConfig } from './config.js';

// What Tiergate adds to a patch file carries a YAML anchor, which changes no value and survives other editors.
// A holder is a mapping that Tiergate made, and to which the user may since have added.
const OWN = 'tiergate-';
const HOLDER = 'tiergate-holder-';
const TEAMS_ID = 'agent-teams';

export interface PluginRow {
  id: string;
  name: string;
  config: object;
}

function print(document: Document): string {
  return document.toString({ lineWidth: 0 });
}

export class Patch {
  private readonly text: string;
  private readonly ending: string;
  private readonly printedBefore: string;
  private readonly document: Document;
  private readonly items: YAMLSeq;
  private anchors = 0;

  constructor(
    private readonly file: string,
    text: string,
  ) {
    // The printer ends a file with one line break, so the file's own end is set aside.
    this.ending = text.trim() ? text.slice(text.trimEnd().length) : '\n';
    this.text = `${text.trimEnd()}\n`;
    // The warnings are about tags such as !!js, which are kept as they are.
    this.document = parseDocument(this.text, { prettyErrors: false });
    const [fault] = this.document.errors;
    if (fault) this.refuse(`not valid YAML: ${fault.message}`, fault.pos[0]);
    if (this.document.toJS() === null) this.document.contents = new Document([]).contents;
    if (!isSeq(this.document.contents)) this.refuse('a patch file is a list', 0);
    this.items = this.document.contents;
    // The parser gives the file's header to the first item, which may be one that Tiergate removes.
    const [first] = this.items.items;
    if (isNode(first) && first.commentBefore)
      [this.items.commentBefore, first.commentBefore] = [first.commentBefore, undefined];
    this.printedBefore = print(this.document);
  }

  private refuse(cause: string, offset = 0, remedy?: string): never {
    throw new InputError({ file: this.file, line: this.text.slice(0, offset).split('\n').length, cause, remedy });
  }

  private marked<Made extends Node>(value: unknown, prefix: string): Made {
    const node = this.document.createNode(value, { aliasDuplicateObjects: false });
    return Object.assign(node, { anchor: `${prefix}${++this.anchors}` }) as unknown as Made;
  }

  /** The last item for AgentTeams, as it replaces the config of any before it. */
  private teamsItem(): YAMLMap | undefined {
    return this.items.items.findLast(
      (item) => isMap(item) && item.get('id') === TEAMS_ID && (item.has('config') || !item.has('disabled')),
    ) as YAMLMap | undefined;
  }

  private mapIn(parent: YAMLMap, key: string): YAMLMap {
    if (parent.get(key) == null) parent.set(key, this.marked({}, HOLDER));
    const map = parent.get(key, true) as unknown;
    if (isMap(map)) return map;
    return this.refuse(
      `"${key}" of ${TEAMS_ID} is not a plain mapping, so nothing can be merged into it`,
      (map as Node).range?.[0],
    );
  }

  private addAll(map: YAMLMap, values: Record<string, unknown>): void {
    for (const [key, value] of Object.entries(values)) {
      if (map.has(key))
        this.refuse(`"${key}" is a name that Tiergate needs`, (map.get(key, true) as Node).range?.[0], 'Rename yours.');
      map.set(key, this.marked(value, OWN));
    }
  }

  /** One of the user's own settings of AgentTeams. */
  setting(key: string): unknown {
    const value = this.teamsItem()?.getIn(['config', key]);
    return isNode(value) ? value.toJSON() : value;
  }

  /** Refuses the file for one of those settings. */
  refuseSetting(key: string, cause: string, remedy: string): never {
    const node = this.teamsItem()?.getIn(['config', key], true) as Node | undefined;
    return this.refuse(cause, node?.range?.[0], remedy);
  }

  plugin(): PluginRow | undefined {
    const item = this.items.items.find((each) => isMap(each) && each.anchor?.startsWith(OWN) && each.has('insert'));
    return (item as YAMLMap | undefined)?.toJSON().insert[0];
  }

  /** What Tiergate added, and nothing of the user's. */
  ownPart(): string {
    const parts: string[] = [];
    visit(this.document, {
      Node(_, node, path) {
        if (!node.anchor?.startsWith(OWN) || node.anchor.startsWith(HOLDER)) return undefined;
        const parent = path.at(-1);
        parts.push(print(new Document(isPair(parent) ? { [String(parent.key)]: node.toJSON() } : [node.toJSON()])));
        return visit.SKIP;
      },
    });
    return parts.join('');
  }

  /** Returns whether there was anything to remove. */
  removeOwn(): boolean {
    let removed = false;
    const isOwn = (node: unknown): boolean => {
      if (!isNode(node) || !node.anchor?.startsWith(OWN)) return false;
      removed = true;
      if (!node.anchor.startsWith(HOLDER) || !isMap(node)) return true;
      prune(node);
      delete node.anchor;
      return node.items.every(({ key }) => String(key) === 'id');
    };
    const prune = (node: YAMLMap | YAMLSeq): void => {
      node.items = node.items.filter((item) => !isOwn(isPair(item) ? item.value : item));
    };
    visit(this.document, { Collection: (_, node) => prune(node) });
    return removed;
  }

  /** The user's own limits stand; the guard holds each tier's anyway. */
  addTeams({ profiles, toolPolicies, ...limits }: DshConfig): void {
    const item = this.teamsItem() ?? this.marked<YAMLMap>({ id: TEAMS_ID }, HOLDER);
    if (!this.items.items.includes(item)) this.items.add(item);
    const config = this.mapIn(item, 'config');
    this.addAll(config, Object.fromEntries(Object.entries(limits).filter(([key]) => !config.has(key))));
    this.addAll(this.mapIn(config, 'profiles'), profiles);
    this.addAll(this.mapIn(config, 'toolPolicies'), toolPolicies);
  }

  addPlugin(row: PluginRow): void {
    this.items.flow = false;
    this.items.add(this.marked({ insert: [row] }, OWN));
  }

  /** The printer has a style of its own, so each line that did not change is taken from the file, if that reads the same. */
  toString(): string {
    const printed = print(this.document);
    const own = this.text.split(/(?<=\n)/);
    const spliced = diffLines(this.printedBefore, printed)
      .flatMap(({ added, removed, count, value }) => {
        if (added) return value;
        const lines = own.splice(0, count);
        return removed ? [] : lines;
      })
      .join('');
    const reread = parseDocument(spliced);
    return (reread.errors.length === 0 && print(reread) === printed ? spliced : printed).trimEnd() + this.ending;
  }
}
