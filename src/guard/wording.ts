const LONGEST_FOLLOW_UP = 120;
const LONGEST_OPENING = 200;

function anyOf(...phrases: string[]): string {
  return `(?:${phrases.join('|')})`;
}

export function plain(text: string): string {
  return text.normalize('NFKC').toLowerCase().trim();
}

const GOES_ON = new RegExp(
  `^(?:(?:ok(?:ay)?|yes|please|pls|now|好的?|请|請|那|你)[\\s,.!。]*){0,3}${anyOf(
    '(?:continue|go on|go ahead|keep going|carry on|proceed|try again|(?:resume|retry)(?=$|[,!]|\\.(?!\\w)| (?:it|that|the|work)))\\b',
    '继续|繼續|接着|接著|重试|重試|再试|再試',
  )}`,
);

const ASSENT_WORDS = [
  `\\b${anyOf(
    '(?:do|fix|apply|implement|finish|run|make|try) (?:it|that|this|them|those|so|both|all|the (?:rest|plan|change|changes|fix))',
    '(?:sounds|looks) good|go for it|thank you|all right|of course|why not|(?:option|step|plan) \\w',
    'ok|okay|k|y|n|yes|yeah|yep|no|nope|sure|fine|good|great|lgtm|right|correct|agreed|approve|approved|confirm|confirmed',
    "done|go|next|more|again|please|pls|thanks|now|then|and|just|i|it|lets|let's|[a-d]|\\d+",
  )}\\b`,
  '(?:就|照|按)(?:这样|這樣|这么|這麼|这个|這個|你说的|你說的|计划|計劃|方案)|第?[一二三四]个|方案[一二三四]?|下一步',
  '没问题|沒問題|可以|同意|确认|確認|批准|开始|開始|执行|執行|动手|動手|谢谢|謝謝|收到|完成|修复|修復|一下',
  '[好行是对對嗯的了吧啊呀请請做改修干办辦来來那就我已都]',
  // Punctuation and emoji. `\p{P}` would take milliseconds to compile on each prompt.
  '[\\s!-/:-@[-`{-~\\u2000-\\u303f\\ud800-\\udfff\\ufe0f]',
];
const ONLY_ASSENT = new RegExp(`^${anyOf(...ASSENT_WORDS)}*$`);

/** That pattern takes milliseconds to compile, and most prompts have a word that it does not hold. */
function onlyAssents(typed: string): boolean {
  const words = typed.match(/[a-z]{2,}|[\u4e00-\u9fff]/g) ?? [];
  return words.every((word) => ONLY_ASSENT.source.includes(word)) && ONLY_ASSENT.test(typed);
}

/** "continue", 好的 or "yes, do it": words that carry the present task on and ask for nothing new. */
export function isFollowUp(text: string): boolean {
  const typed = plain(text.trimStart().slice(0, LONGEST_FOLLOW_UP + 1));
  return GOES_ON.test(typed) || (typed.length <= LONGEST_FOLLOW_UP && onlyAssents(typed));
}

/** A follow-up that says "do it", where "continue" only asks for more of the same. */
export function isGoAhead(text: string): boolean {
  return (
    isFollowUp(text) && !/^$|continue|go on|going|carry on|more|thank|^no|继续|繼續|接着|接著|谢|謝/.test(plain(text))
  );
}

export function opening(text: string): string {
  return plain(text.trimStart().slice(0, LONGEST_OPENING));
}

const REPLY = new RegExp(
  anyOf(
    "^(?:no|nope|not|wait|stop|actually|but|and|then|yes|ok(?:ay)?(?=,? (?:but|and))|use|keep|only|skip|don['’]?t|do not|make sure|btw|by the way|while you(?:['’]| a)re)\\b",
    '\\b(?:instead|also|as well|too(?= *[.,!]|$)|(?:the|your) plan|step \\d)\\b',
    '^(?:不对|不對|不是|不行|不要|不,|别|別|等等|等一下|先|但|可是|不过|不過|还|還|再|用|只|记得|記得|顺便|順便|另外|注意|(?:好的?|可以|行),? ?(?:但|不过|不過))',
    '改用|换用|換用|(?:这个|這個|你的)(?:方案|计划|計劃)|第.步',
  ),
);

/** It corrects or adds to what was just asked for or proposed. */
export function isReply(text: string): boolean {
  return REPLY.test(opening(text));
}

const DROPS = new RegExp(
  anyOf(
    "\\b(?:never ?mind|(?:forget|cancel|drop|scrap|skip|leave)(?: about)? (?:it|that)(?= *[-.,;:!—]|$| and | for now)|don['’]?t do (?:it|that)|new task)",
    '算了|不用了|不做了|先不做|别做了|別做了|^取消(?:[,。!]|$)|新任务|新任務',
  ),
);

/** "Never mind" or 算了: what was asked for is no longer wanted. */
export function dropsTask(text: string): boolean {
  return DROPS.test(opening(text));
}

/** A prompt without the blocks that an editor or a wrapper puts before the user's words. */
export function withoutPreamble(text: string): string {
  return text.replace(/^(?:\s*<(system[_-]\w+|ide_\w+)>[\s\S]*?<\/\1>)+/, '').trim() || text;
}

/** A message without its fenced code and its tables. */
export function withoutListings(text: string): string {
  return text.replace(/^ *```[\s\S]*?^ *```|^ *\|.*\| *$/gm, '');
}

/** Hosts that do not say who wrote a turn wrap their own in a tag. */
export function isMachineTurn(text: string): boolean {
  return /^\s*(?:<(?:[a-z]+[-_](?:notification|message|reminder)|hook_prompt)\b|(?:<INSTRUCTIONS>\s)?Tiergate: |Stop hook feedback)/.test(
    text,
  );
}

const LONGEST_CLOSING = 400;

export function endsWithQuestion(text: string): boolean {
  return /[?？]/.test(text.slice(-LONGEST_CLOSING));
}

/** The sentences in which a message's end asks or offers something. */
export function closingQuestion(text: string): string | undefined {
  const sentences = text.slice(-LONGEST_CLOSING).split(/(?<=[.!?])\s+|(?<=[。！？\n])/);
  const asks =
    /[?？]|\b(?:let me know|if you(?:['’]d)? (?:want|like)|say the word|please (?:confirm|choose))\b|请确认|如果需要/i;
  return sentences.filter((sentence) => asks.test(sentence)).join(' ') || undefined;
}

const ACCEPTS = new RegExp(
  anyOf(
    "(?<!n['’]t |not )\\b(?:go ahead(?! and)|go for it|proceed(?! to)|go with|make it so|(?:do|implement|apply|execute) (?:it|that|this|them|both|all|(?:the|your|this|that) (?:plan|proposal|approach|suggestions?|recommendations?|fix(?:es)?|changes?))(?= *(?:[.,;!]|$|and |now|then|please|but )))",
    '\\b(?:that|this|your|first|second|third|proposed) (?:approach|plan|proposal|option)\\b|\\bas (?:you )?(?:proposed|suggested|described|planned)\\b|\\boption \\w\\b',
    '(?:按|照|就|用|采用|採用)(?:这个|這個|这样|這樣|这么|那个|你说的|你說的|你的|上面|上述|刚才|该方案|方案|计划|計劃)|(?:执行|实施|實施|开始|動手|动手)吧',
  ),
);

/** "Great, please go ahead with that approach": it asks for what was proposed, whatever else it says. */
export function acceptsProposal(text: string): boolean {
  return text.length <= 2 * LONGEST_OPENING && ACCEPTS.test(opening(text));
}

/** "Yep, add the smallest fix": it agrees with what the agent said, and goes on from there. */
export function opensWithYes(text: string): boolean {
  return /^(?:(?:yes|yep|yeah|yup|sure|agreed|sounds good)\b|(?:是的|对|可以|同意|没问题)[,。! ])/.test(opening(text));
}

const APPROVES =
  /^(?:(?:that |this )?(?:(?:sounds|looks|seems) (?:good|great|fine|right|reasonable)|makes sense|works)|alright|all right|good idea|i (?:like|prefer) (?:the|your|that|it))\b|^(?:嗯+|很好|不错|好主意|有道理)[,。! ]/;

/** "Sounds reasonable" or 很好. What follows may be the proposal, or other work. */
export function opensWithApproval(text: string): boolean {
  return text.length <= LONGEST_OPENING && APPROVES.test(opening(text));
}

/** "How long would that take?": a short question about what was just discussed. */
export function asksAboutIt(text: string): boolean {
  const pattern = /\b(?:would|will|is|does|can|could) (?:it|that)\b|^why\b[^?]{0,30}\?|^那|这样|這樣|这么做|它/;
  return text.length <= LONGEST_FOLLOW_UP && pattern.test(opening(text));
}

const REFERS_BACK = new RegExp(
  anyOf(
    "^(?:(?:ok(?:ay)?|yes|yeah|please|just|then|now|let['’]?s)[\\s,.]+){0,3}(?!commit|push)\\w+ (?:it|them|those|that one)\\b",
    '\\b(?:get started|get going|the (?:first|second|third|last|former|latter)(?: one| way)?)(?= *[.,!]|$)',
    '\\b(?:make|write|build|implement|apply) (?:the|that|this|those|these) (?:changes?|edits?|fix|script|code|migration)(?= *[.,!]|$)',
    '^(?:好的?,? ?)?那?就?把(?:它|他们|它们|这个|那个)|第[一二三四][种種]|(?:这个|這個|你的)(?:思路|做法|办法)|你来(?:做|搞|改|写|处理)',
    '^(?:那就?|请|帮我|幫我|麻烦你?)*(?:实现|實現|处理|處理|改|做|搞|写)(?:一下)?吧?[。!]?$',
  ),
);

/** "Rename it to users_old" or 用第二种: a short order whose object is only known from what came before. */
export function refersBack(text: string): boolean {
  return text.length <= LONGEST_OPENING && REFERS_BACK.test(opening(text));
}
