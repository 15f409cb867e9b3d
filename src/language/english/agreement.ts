/** How people say yes and no. The notation is described in `grammar/rules.ts`. */
export const AGREEMENT = {
  // Phrases that approve on their own.
  yes: `yes, yeah, yea, ye, yep, yup, yah, ya, yess, yeap, yeh, aye, y, sure, sure thing, for sure, of course, certainly,
    absolutely, definitely, indeed, affirmative, exactly, precisely, agreed, [i|we] agree, confirmed, approved,
    accepted, by all means, permission granted, you bet, uh huh, roger that, it is a deal, i would love to, (that / it) is a yes,
    i|we confirm|approve|accept|consent|authorize|authorise [<whatWasShown>], <whatWasShown> is confirmed|approved,
    <plainYes>|indeed [<PAUSE>] (it|that is / i|we do|would|am|are / let us), 👍, 👌, ✅, ✔`,
  plainYes: `yes, yeah, yep, yup`,
  goAhead: `[<urging>] (<goOn> / [go ahead and] <genericOrder>) <promptly>*, please do, make it so|happen,
    i|we will take it|them|that`,
  verdict: `[<whatWasShown> [<degree>]] <seems> [<degree>] (better / <approval> / <correct> / <acknowledgement>) [<forMe>],
    [<whatWasShown>] <seems> like a plan [<forMe>], <whatWasShown> is (confirmed|approved / <correct>|<acknowledgement>) to proceed, [<whatWasShown> [<degree>] <isOrWill>] [<degree>] <correct>,
    <whatWasShown> <isOrWill> [<degree>] right [<forMe>], exactly|quite|absolutely right, [<whatWasShown>] <seems>|is about right, <whatWasShown> is|are in order, <plainYes> is|that [<degree>] <correct>|right,
    you are [<degree>] (right / <correct>), you [have] (got / have) (it / that / everything) [all] [right], nailed it,
    that|this is [exactly] (it / the one / the plan / the right|correct one|<information>),
    that|this|it is [exactly|just] what i|we (want|wanted|need|needed|said|meant|requested / would like / asked for / [have] asked)`,
  /** Praise approves too, except of a question that proposes to end something: there it may mean "leave it". */
  praise: `[<whatWasShown> [<degree>] <isOrWill> / <plainYes> is] [<degree>] <approval> [<forMe>],
    (<whatWasShown> <isOrWill> / <plainYes> is) <acknowledgement> [<forMe>], <acknowledgement> <forMe>,
    [<whatWasShown> [all]] (works / will|would|should|could work) [out] [<well>] [<forMe>], [<whatWasShown>] (suits / will|would suit) me|us [<well>],
    that|this will|would do, all set, good to go, no problem|problems|objection|objections`,
  /** Contentment with how things are. Beside a question that proposes to end something, it spoils even a yes. */
  contentment: `(i am / we are) [<degree>] (happy|fine|good|satisfied / <acknowledgement>) with (<whatWasShown> / this|the <topic>),
    i|we (like|love / would like|love) it|that`,
  /** A bare "ok" agrees only where nothing else is going on. */
  acknowledgement: `ok, okay, okey, k, kk, alright, alrighty, all right, right, okie, okey dokey`,
  /** These approve where the question itself has the verb, and otherwise only go along with a yes. */
  proposedOrder: `[<urging>] [go ahead and] <PROPOSED> (<it> / the|my|this|that <TOPIC>|<topic>) <promptly>*`,
  otherOrder: `[<urging>] [go ahead and] (<carryOut> / <PROPOSED>) [<it> / <determiner> <thing>] <shownPart>* <promptly>*,
    no changes [needed], why not`,
  /** What was shown, said back. */
  echo: `<shownPart>* [<echoLead>] [<determiner>] [<LABEL> [<link>]] <HELD> <shownPart>*`,

  // The parts of those phrases.
  approval: `good, great, perfect, fine, excellent, awesome, wonderful, fantastic, terrific, lovely, brilliant, super,
    superb, splendid, nice, cool, ideal, acceptable, amazing, suitable, satisfactory, fabulous, marvelous, marvellous`,
  correct: `correct, accurate, true, spot on`,
  whatWasShown: `that, this, it, everything, all, [all [of]] that|this|it|those|these, that|this|it all,
    [all [of]] [the|those|these|that|this] details|information|info`,
  it: `it, that, this, them, those, these`,
  seems: `sounds, sound, looks, look, seems, seem`,
  isOrWill: `is, are, would|will|should be`,
  degree: `very, really, quite, totally, completely, entirely, absolutely, perfectly, exactly, just, all, pretty, indeed`,
  forMe: `for|to|by|with me|us`,
  well: `fine, well, great, perfectly, nicely, just fine`,
  urging: `please, kindly, let us, you can|may, just`,
  goOn: `go ahead, go on, go for it, carry on, continue, proceed, go ahead|on with <it>, proceed|continue with <it>,
    (go ahead|on / proceed|continue) with [the] <topic>, let us go`,
  genericOrder: `do it|that|so|this, confirm|submit|approve|accept|finalize|finalise [<it> / the|my <topic>], set it|that up`,
  /** Verbs that carry out whatever was proposed. "Buy" is none, since renting may have been proposed. */
  carryOut: `book, reserve, order, schedule, send, pay, place, make, play, start, process, complete`,
  promptly: `now, right now|away, please, then, for me|us`,
  echoLead: `for, on, at, to, in, of, with`,
  shownPart: `[<echoLead>] [<determiner>] <SHOWN>|<HELD>`,

  no: `no, nope, nah, naw, nay, n, negative, no way, not really|quite, not at all, absolutely|definitely|certainly not,
    of course not, not for me|us, no thanks, no thank you, [i|we] decline|disagree|refuse, reject, 👎, ❌, 🚫`,
  refusal: `[<whatWasShown> is|are] [<degree>] <wrong>, i|we do not think so,
    [<whatWasShown> is|are] not [<degree>] (<approval> / <correct> / <acknowledgement> / it / what i|we want|wanted|said),
    <whatWasShown> does|will|would not work [<forMe>], [<whatWasShown> is] no good,
    [please] (do not / never) (<goOn> / <genericOrder> / <action>|<PROPOSED> [<it> / <determiner> <thing> / <shownPart>+]), [please] do not,
    i|we (do not / can not) (confirm|agree|accept|approve / want) [<it>],
    i|we do not want to (<goOn> / <genericOrder> / <action>|<PROPOSED> [<it> / <determiner> <thing> / <shownPart>+])`,
  wrong: `wrong, incorrect, inaccurate, mistaken, false, a mistake|typo, an error`,
  hesitation: `maybe, perhaps, probably, possibly, hopefully, i guess|suppose [so], i think so, [i am] (not sure|certain / unsure),
    [i] (do not know / dunno / can not remember / do not remember), idk, [i have] no idea|clue, hmm, hmmm, hm, um, umm, uh, erm,
    hold on|off|it, hang on, [just] (one / a) moment|second|sec|minute, let me think|see|check, not yet|now, later,
    be right back, brb, almost, nearly, mostly, kind|sort of, whatever, as if, you wish, thanks for nothing,
    yeah|yea [<PAUSE>] right|sure|whatever, sure [<PAUSE>] sure, yeah [<PAUSE>] yeah, oh|just [<PAUSE>] <approval>|sure,
    i am good|fine|ok|okay|alright, 🤔, 🙄, 😒, 😕, 😬, 🤷, 🙁`,
  /** In the question: verbs whose result is that something ends. */
  ending: `cancel, cancellation, stop, close, delete, remove, end, terminate, unsubscribe, block, freeze, deactivate, disable`,
  /** In the question: a sentence with one of these gives advice, and proposes nothing. */
  instruction: `say, type, reply, press, can, may, free, not, without, any, anytime, or`,
} as const;
