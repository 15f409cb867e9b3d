/** Commands, courtesies and questions. The notation is described in `grammar/rules.ts`. */
export const TALK = {
  greeting: `hi|hello|hey [there], hiya, howdy, greetings, good morning|afternoon|evening|day, 👋`,
  thanks: `(thanks / thank you|u / thankyou / many thanks) [a lot|ton|bunch|million / so|very much / again]
    [for [all] your|the help|assistance / for helping [me]], thx, ty, cheers, [much] appreciated,
    [i] appreciate (it|that / your|the help), 🙏`,
  farewell: `bye [bye], goodbye, good bye|night, see you|ya [later], that (is / will be) all, nothing else,
    have a good|nice|great day|evening|night|one, talk [to you] later|soon`,
  polite: `please, pls, plz, kindly, if possible, if you can|could`,
  /** Words that change nothing when they stand between phrases. */
  filler: `oh, ohh, ohhh, ah, well, so, then, sir, madam, maam, mate, 🙂, 😊, 😀, 😃, 😁, 😄, 😅, ☺, 🎉, ❤, ✨, 💯, 🙌, 👏`,
  correctionCue: `actually, [i am] [so|really] sorry, oops, whoops, [my] apologies, i apologize|apologise, wait, correction,
    my bad|mistake, on second thought|thoughts, scratch that, you know what, change of plan|plans, i mean,
    i [have] change|changed my mind, i [have] made a mistake|typo, i messed up, i forgot, after all, instead, rather,
    i (missed|forgot|dropped|added|mistyped / left out / typed|put in) [a|an|one|two|the] [extra] <character>`,
  /** The start of a message that corrects the last answer. */
  amending: `[<correctionCue>] [<PAUSE>] i meant`,
  character: `zero, zeros, zeroes, digit, digits, letter, letters, decimal [point], comma`,

  cancel: `cancel, abort, stop, quit, exit, never mind, nevermind, forget [about] it|that, call it off, leave it`,
  restart: `restart, reset, start over|again|afresh|fresh, begin again, start from (scratch / the beginning)`,
  retry: `retry, try [it|that] again, again, try once more, one more time, give it another try|go`,
  repeat: `repeat [the question], say [that|it] again, come again, pardon, what did you say, [sorry] what, huh,
    what was (that / the question), i did not catch|get|understand that`,
  skip: `skip [this|that one], pass, leave it blank|empty|out, [i would] (rather not / prefer not to) say, not applicable,
    [i] do not have one, none`,
  resume: `resume, go|get back, back to it|that, where were we, [continue / carry on / pick up] where we left off`,
  more: `more, next, others, show [me] (more / the rest|others), more options|choices, next page, the rest|others,
    something else, none of these|those|them`,
  resend: `resend [the|my code], re send, send [it|that / the|my code] again, send [me] (another / a new) [one|code],
    another|new code, [i] did not get|receive (it / a|the|any code), [i] never got|received (it / a|the code), no code,
    nothing arrived|came`,
  help: `help [me], what [else] can you do [for me], what [else] can you help [me] with, how can you help [me],
    what can i (do / ask [you] / say) [here], what do you do, what are my|the options, [show me the] menu, i need help`,
  /** What may stand around a command. */
  commandLead: `[<polite>] [<proposal> / let us / i|we (want|need|wish / would like) to] [<polite>] [just]`,
  commandObject: `[<it> / everything / this|that <topic> / the whole thing] [now]`,

  person: `[a|an|the|some] [real|live|actual|human] (human [being] / agent|operator|representative|advisor|adviser|manager /
    customer service|support|care / member of staff), [a|an] real|live|actual person`,
  /** These mean a person only after words that ask for one. */
  anybody: `someone|somebody|anyone [real], a person|rep, support, staff`,
  personRequest: `(<request> [to] / <proposal> / let me / <polite> / is there a|any way to / how do|can i) [just|please] <reaching>,
    (<request> / <proposal> get|have / get|give me / is there) <person>`,
  reaching: `(talk|speak|chat to|with / connect|transfer|pass|hand|put [me] [through|over] to|with / reach|contact) <person>|<anybody>`,

  /** The start of a clause that says what the user does not want. */
  negatedRequest: `(i|we / that / but) [really|just] (do|did not / never / no longer) [really|actually|think i] want|need|wish|intend|mean|ask|asked|wanted|wanna,
    [i|we] (do|did not) [really] want|need|wanna, (i am / we are) not (looking|trying|asking|going|here|interested|planning),
    i|we would (rather not / prefer not to / not like|want), [there is] no need,
    (never mind / nevermind / forget) [about] <determiner>`,
  negatedOrder: `[please] (do not / never)`,
  /** After "don't", these state a fact about the user, who has left out "I". */
  ownState: `know, remember, forget, have, understand, see, recognise, recognize, think, mind, worry, like, get`,

  whQuestion: `what, which, when, where, who, whom, whose, why, how, at|from|to|in|on|for|by what|which`,
  yesNoQuestion: `is|are|does|did|will|was|were|has (<determiner>|<subject>|<NOUN>|<known>|<VALUE>|it), am i, do|have <subject>,
    would|should <subject>|it, can they|he|she|it`,
  /** A question that is plainly one without its question mark. "When approved" and "will pay in cash" are not. */
  plainQuestion: `<whQuestion> [much|many] [<NOUN>|<known>|<VALUE>] [of] [<NOUN>|<known>] <auxiliary>, how much|long|far|many,
    <auxiliary> <subject>|<determiner>|it, <enquiry>`,
  auxiliary: `is, are, am, was, were, do, does, did, will, would, should, can, has, have`,
  /** These begin a condition as often as a question. */
  temporal: `when`,
  enquiry: `[<polite>] [<proposal>] [also] [<polite>] [also] <askingFor>, <request> [also] (to know / the|their|its [<NOUN>|<known>] <information>),
    i would also like (to know / the|their|its [<NOUN>|<known>] <information>), i wonder, i am|was wondering, do you know`,
  askingFor: `tell|remind me|us, let me|us know, find (out / who|what|where|when|if|whether), explain, tell about, check|see|ask if|whether, know|ask, check|ask about,
    <fetch> [me|us] [with] (the|their|its|a|an) [<NOUN>|<known>] [<NOUN>|<known>] <information>`,
  fetch: `give, get, have, provide, share, show, find`,
  information: `price, prices, pricing, cost, costs, fee, fees, fare, charge, charges, rate, rates, total, address, number,
    contact, phone, details, information, info, rating, hours, name, location, status, balance, terms, duration,
    directions, receipt, reference, estimate, time, summary`,
  /** Worded as a question, but it may ask for something to be done. */
  proposal: `can|could|would|will you|u, can|could|may|shall i|we, (is it / would it be) possible to, see if you can`,
  suggestion: `how|what about, why not, what if`,
  /** At the end of a question, these put off the yes that came before it. */
  postponing: `first, later, beforehand`,
  /** In a question, these take back the yes that came before it. */
  misgiving: `<not>, <no>, <wrong>, <contrast>, <cancel>, start over, <change>, <insteadOf>, <vague>, why, unless, only if, as|so long as,
    before i|you|we|that, really, sure, actually, wait a|one, refund, mistake, <objection>`,
} as const;
