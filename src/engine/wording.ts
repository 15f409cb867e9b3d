import { compileTemplate, type Template } from './templates/template.ts';

/** Everything that the engine says in its own words. A pack replaces one with `turnkeep.wording.<name>`. */
const ENGLISH = {
  help: "{{#if topics}}I can help with: {{topics | join('; ')}}{{#if more > 0}}; and {{more}} more{{/if}}.{{else}}How can I help?{{/if}}",
  notUnderstood: "Sorry, I didn't understand that.",
  cannotAnswer: "I can't answer that here.",
  hello: 'Hello.',
  welcome: "You're welcome.",
  nothingPending: 'Nothing is waiting for an answer. What would you like to do?',
  answerYesOrNo: 'Please answer yes or no, or say what to change.',
  answerOneSlot: "Let's take one thing at a time. Please give just the {{slot}}.",
  waysOut: 'You can also say "cancel" or "start over".',
  conditional: 'I can only go ahead on a plain yes, so nothing has been done.',
  unseen: 'That answer was sent before you saw this, so I need to ask again.',
  needsInReplyTo: 'A "yes" sent straight to Temporal needs inReplyTo: the turn that it answers.',
  askingAgain: 'To be sure, I need to ask again.',
  expired: 'That confirmation has expired, so I need to ask again.',
  whatToChange: "What would you like to change: {{slots | list('or')}}?",
  askSlots: 'What should {{slots | list}} be?',
  updated: 'Updated: {{values | list}}.',
  nameTheSlot: 'Please give it again, with its name.',
  refused: "I can't accept that {{slot}}.",
  invalid: '{{slot}} must be {{expected}}.',
  range: 'I need one exact value, not "{{text}}".',
  negated: 'Understood, not that.',
  ambiguous: '"{{text}}" could mean {{readings | list(\'or\')}}.',
  unplaced: 'Is "{{text}}" for {{slots | list(\'or\')}}?',
  cannotSkip: "I can't go on without {{slots | list}}.",
  frozen: "{{slots | list}} can't be changed, because this is already done: {{done | join('; ')}}.",
  cancelled: "Okay, I've cancelled that.",
  restarted: "Okay, let's start over.",
  alreadyDone: "Already done, and not undone: {{done | join('; ')}}.",
  resuming: 'Back to where we were.',
  whichIntent: "Which do you mean: {{options | list('or')}}?",
  done: 'Done.',
  notDone: 'Nothing has been done.',
  callFailed: 'I couldn\'t finish that just now. Say "try again" to retry, or "cancel".',
  outcomeUnknown:
    'I sent your request, but I don\'t know yet whether it went through. It will not be made twice. Say "try again" to check.',
  changeWhileUnknown: 'Nothing can be changed or cancelled until I know what became of your request.',
  blocked:
    "I don't know yet whether your earlier request went through, so I haven't sent this one. Please try again later.",
  settledDone: 'Your earlier request did go through: {{request}}.',
  settledNotDone: 'Your earlier request did not go through: {{request}}.',
  offerRetry: 'Say "try again" to retry, or "cancel".',
  failedForGood: "I couldn't finish that.",
  undone: "Undone: {{undone | join('; ')}}.",
  undoFailed:
    'I couldn\'t finish that, and couldn\'t yet undo the part that was done. Say "try again" to undo it.',
  noChoices: 'There is nothing to choose from.',
  notOffered: "That isn't one of the choices.",
  noLongerOffered: 'Your earlier choice is no longer there.',
  severalFit: 'More than one fits.',
  positionOrValue: "Do you mean number {{number}}, {{atPosition}}, or {{others | list('or')}}?",
  moreChoices: 'Say "more" for the others, or name the one you want.',
  resent: "I've sent a new one.",
  noMoreResends: "I can't send another.",
  offerResume: 'We were in the middle of this: {{flow}}. Do you want to go on with it?',
  needsApproval:
    'That needs an approval from a member of staff, and I have asked for it. You will get the answer here. Until then you can say "cancel".',
  approved: 'Your request has been approved.',
  approvalWithdrawn: 'I have taken back the request that was waiting for approval.',
  approvalRefused: 'Your request was not approved.{{#if reason}} {{reason}}{{/if}}',
  notAuthorized: "I'm not allowed to do that for you.",
  reminder: 'Are you still there? {{question}}',
  timedOut: 'That question has expired, and I did not go ahead. Write to me if you still want to.',
  handoffStarted:
    'I have asked for a person, who will answer you here. Say "cancel" to go on with me instead.',
  handoffWaiting:
    'I have kept that for the person who will answer you. Say "cancel" to go on with me instead.',
  handedBack: 'You are back with the automated assistant.',
  turnFailed: "Sorry, something went wrong on our side, and I couldn't answer that.",
  summary: "({{values | join(', ')}})",
};

export type Phrase = keyof typeof ENGLISH;
export type Wording = Record<Phrase, Template>;

export const DEFAULT_WORDING = Object.fromEntries(
  Object.entries(ENGLISH).map(([name, text]) => [name, compileTemplate(text)]),
) as Wording;
