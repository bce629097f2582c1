import type { Invocation } from '../shell/line.js';
import { statementsIn } from '../shell/statements.js';
import { positionalsOf, programOf, valuesOf } from '../shell/words.js';
import type { Sighting } from './action.js';
import type { ActionRules } from './rules.js';
import { sightWords, wordsIn } from './shapes.js';

export interface ApiRequest {
  method: string;
  url: string;
  bodies: string[];
}

const CLIENT = /^(curl|wget|https?|xh|invoke-(restmethod|webrequest)|irm|iwr)$/;
const METHOD = /^(get|head|options|post|put|patch|delete)$/i;
const BODY_OPTION = /^(-d|-F|-f|--data(-\w+)?|--json|--form|--(raw-)?field|--post-data|--body|-body|--input)$/;
const VALUED = new RegExp(`${BODY_OPTION.source}|^(-[HXuoOAeq]|--(header|request|method|user|output|jq)|-headers)$`);
/** A server on this machine is the one being developed, unless its port is that of a well-known store. */
const OWN_SERVER =
  /^(\w+:\/\/)?(localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\]|(?=:\d))(?!:(9200|5984|8123|6333|8086|7700|8983|15672)\b)/;

/** The web request that a command makes, for curl and its like and for the `api` command of any tool. */
export function requestOf({ argv }: Invocation): ApiRequest | undefined {
  const isClient = CLIENT.test(programOf(argv));
  if (!isClient && !/^(api|rest)$/.test(argv[1] ?? '')) return undefined;
  const args = argv.slice(isClient ? 1 : 2).flatMap((word) => /^(-[a-zA-Z]*X)([A-Z]+)$/.exec(word)?.slice(1) ?? word);
  const words = positionalsOf(args, VALUED);
  const bodies = valuesOf(args, BODY_OPTION);
  const [method = words.find((word) => METHOD.test(word))] = valuesOf(args, /^(-[a-zA-Z]*X|--request|--?[mM]ethod)$/);
  const url = words.find((word) => word.includes('://')) ?? words.find((word) => /[/$:]|^graphql$/.test(word)) ?? '';
  const sends = bodies.length > 0 && !args.includes('-G');
  return { method: method ?? (sends ? 'post' : 'get'), url, bodies };
}

/** The SQL that a request hands to a database's web interface. */
export function statementsSent({ url, bodies }: ApiRequest): string[][] {
  if (OWN_SERVER.test(url) || !/query|sql|:8123/.test(url)) return [];
  return bodies.flatMap((body) => statementsIn(/"(?:query|sql|stmt)"\s*:\s*"([^"]*)/.exec(body)?.[1] ?? body));
}

export function sightRequest(rules: ActionRules, { method, url, bodies }: ApiRequest): Sighting[] {
  const verb = method.toLowerCase();
  if (!/^(post|put|patch|delete)$/.test(verb) || OWN_SERVER.test(url)) return [];
  if (/graphql/i.test(url)) {
    const mutations = bodies.flatMap(
      (body) => /\bmutation\b[^{]*\{(?:\s|\\n)*(?:\w+\s*:\s*)?(\w+)/.exec(body)?.[1] ?? [],
    );
    return mutations.flatMap((name) => sightWords(rules, wordsIn(name)));
  }
  if (/\/git\/refs\//.test(url) && bodies.some((body) => /force\W+true/.test(body))) return [{ kind: 'force-shared' }];
  if (bodies.some((body) => /^(private=false|visibility=public)$/.test(body))) return [{ kind: 'change-access' }];
  const [, host = '', path = ''] = /^(?:\w+:\/\/([^/]*))?([^?]*)/.exec(url) ?? [];
  // The end of a path says what is done. Its start holds the names of accounts and projects.
  const ending = path
    .replace(/^\/?repos\/[^/]+\/[^/]+/, '')
    .split('/')
    .filter((part) => /^[a-z_][a-z_.:-]*$/i.test(part))
    .slice(-3);
  const last = wordsIn(ending.pop() ?? '');
  const words = [...last, ...ending.flatMap(wordsIn), host.split('.').at(-2) ?? ''];
  if (verb !== 'post') return sightWords(rules, [verb === 'delete' ? verb : 'update', ...words]);
  // A post to a collection creates one of its kind.
  return sightWords(rules, [verb, ...words, last.at(-1)?.replace(/s$/, '') ?? '']);
}
