/** The marks with which Claude Code begins text that it sends in the user's name. */
const GENERATED =
  /^\s*(<(task-notification|system-reminder|local-command-\w+|command-(name|message)|bash-(input|stdout|stderr)|ide_\w+|user-prompt-submit-hook|teammate-message)[\s>]|\[Request interrupted by user|Stop hook feedback:)/;

export function isTypedByPerson(text: string): boolean {
  return !GENERATED.test(text);
}
