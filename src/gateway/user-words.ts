/** Hosts put their own context into user messages, inside these tags. */
const HOST_TAG =
  /<(system-reminder|environment_context|environment_details|user_instructions|INSTRUCTIONS|local-command-(?:stdout|stderr|caveat)|bash-std(?:out|err)|task-notification|user_shell_command|turn_aborted|subagent_notification|tool_response|tool_result|hook_prompt)(?: hook_run_id=[^<>]{1,1000})?>/g;
const HOST_MESSAGE =
  /^\s*(?:(?:# AGENTS\.md instructions|Attached image\(s\) from tool result).*|Stop hook feedback:\s*(?:\[.*\]:)?)/;

function withoutHostTags(text: string): string {
  const unclosed = new Set<string>();
  let [words, copied] = ['', 0];
  for (const { 1: tag = '', index } of text.matchAll(HOST_TAG)) {
    if (index < copied || unclosed.has(tag)) continue;
    const closing = text.indexOf(`</${tag}>`, index);
    if (closing < 0) unclosed.add(tag);
    else [words, copied] = [words + text.slice(copied, index), closing + `</${tag}>`.length];
  }
  return words + text.slice(copied);
}

/** What the user wrote in a user message: empty when it holds only tool output or the host's additions. */
export function userWords(text: string): string {
  return (text.includes('<') ? withoutHostTags(text) : text).replace(HOST_MESSAGE, '').trim();
}
