const PERSON = String.raw`(?:(?:an?|the|some) )?(?:(?:real|live|actual|human) )?(?:human(?: being)?|person|agent|operator|representative|rep|advis[eo]r|someone|somebody|customer (?:service|support|care))`;
const ASKING = String.raw`(?:(?:no|ok|okay|just|please|pls|hi|hello|sorry|actually|(?:can|could|may) (?:i|you)|let me|i(?:'d| would) (?:like|rather|prefer)(?: to)?|i (?:want|need|wanna)(?: to)?) ){0,4}`;
const REACHING = String.raw`(?:(?:talk|speak|chat) (?:to|with)|(?:connect|transfer|pass|hand|put) me (?:through |over )?(?:to|with)|get me|give me|i (?:want|need)|i(?:'d| would) like)`;
const ENDING = String.raw`(?: (?:please|pls|now|right now|instead|thanks)){0,3}(?: about .*)?`;

const REQUEST = new RegExp(`^${ASKING}(${REACHING} ${PERSON})${ENDING}$`);
const BARE = new RegExp(`^${ASKING}(${PERSON})${ENDING}$`);
const NO_REQUEST_ALONE = /^(?:someone|somebody|person|rep)$/;

/**
 * The words with which a whole clause of the text asks for a person. `bare` also takes a lone "agent", which in
 * answer to a question could be a value.
 */
export function requestForPerson(text: string, bare: boolean): string | undefined {
  if (!/human|person|agent|operator|rep|advis|some(?:one|body)|customer/i.test(text)) return undefined;
  const clauses = text
    .toLowerCase()
    .replaceAll('’', "'")
    .replace(/\s+/g, ' ')
    .split(/[.,;:!?]/);
  const spoken = clauses.map((clause) => clause.trim()).filter((clause) => !/^(?:please|pls)?$/.test(clause));
  for (const clause of spoken) {
    const [, words] = REQUEST.exec(clause) ?? (bare && spoken.length === 1 ? BARE.exec(clause) : null) ?? [];
    if (words && !NO_REQUEST_ALONE.test(words)) return words;
  }
  return undefined;
}
