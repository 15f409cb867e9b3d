/** How people state a value, and the words that take one back. The notation is described in `grammar/rules.ts`. */
export const STATEMENTS = {
  /** A clause that gives one or more values, and means them. */
  statement: `[<frame>] <item>+ [<closing>] [<closing>], [<frame>] <object> <complement>* <introduced> <item>* [<closing>],
    <wanting> [<verb> [me|us]] <novelObject> <introduced> <item>* [<closing>],
    <verb> [me|us] (<novelObject> / <NOUN>) <introduced> <item>* [<closing>],
    (<nameFrame> / <selfFrame> / <placeFrame>) <TEXT> <item>*, <contactFrame> <VALUE>,
    is|would|does|will|are <item>+ (work / [be] (<approval>|<acknowledgement> / possible|available|free)) [<forMe>]`,
  /** A first message may put its values in a question. */
  openingQuestion: `<whQuestion> <askingWord>* <item> <askingPart>*`,
  askingPart: `<askingWord>, <item>`,
  askingWord: `many, much, is, are, do, does, will, be, there, you, i, we, have, left, available, like, going to, of, for, <determiner>,
    <known>, <information>`,
  /** A clause that asks for the flow in the flow's own words, and gives no value. */
  bareRequest: `<wanting> (<doing> / <object>) <complement>*, <verb> [me|us] <object> <complement>*`,
  /** The same in any words, which only a first message may use. */
  openingRequest: `(<wanting> / [<wanting>] <verb> [me|us]) <novelObject> <complement>*`,
  /** A clause that asks for a change, and does not say to what. */
  changeRequest: `[<wanting>] <change> [<determiner> / something / <it>] [<LABEL>+], [no] [<determiner>] <LABEL>+ is|are (<wrong> / not <correct>|right),
    wrong|not [<determiner>] <LABEL>+, i|we got <determiner> <LABEL>+ wrong`,
  slotName: `[<determiner>] <LABEL>+`,

  frame: `<wanting> [<doing> / <object>] <complement>*, [just] <doing> <complement>*, <equation> <complement>*,
    (i|we|it / <subjectMatter>) (<TOPIC> / <LABEL>+) [<object>] <complement>*, <subjectMatter> i|we want|need|prefer is`,
  wanting: `[<musing>] <request> [<adverb>] [to] [<helping>], <proposal> [<polite>] [<adverb>] [<helping>], <helping>, let us, <suggestion>, <availability>,
    [<musing>] i|we will|would|can|could|should [<adverb>] [be], will|can, <musing>, i meant|said, better,
    (i am / we are) [<adverb>] [going to [be|want|need] / <acknowledgement>|<approval>|happy with]`,
  request: `i|we [<adverb>] [will|would] [<adverb>] (want|need|prefer|wanna|like|love|enjoy|fancy|choose|wish|require / have to / rather / wanted|needed),
    (i am / we are / i was / i|we will be) [<adverb>] (looking|searching [for] / hoping [for] / planning [on] / trying / interested [in] / thinking [of|about] / needing / in the mood for),
    i|we plan|hope|intend, [will] need, want, would like, looking [for], prefer`,
  helping: `help [me|us] [to|with], you to`,
  musing: `i think, i believe`,
  adverb: `really, just, also, only, actually, still, definitely`,
  availability: `is|are there, do you|they have, have you got`,
  equation: `[<musing>] (it|that|this|there / <subjectMatter>) [<adverb>] <is> [<adverb>] [located|held / going to be], [<musing>] we (are / will be),
    let it be`,
  /** What the flow is about. Not just anything bookable: "my flight is on Friday" may rule that day out. */
  subjectMatter: `[<determiner>] (<LABEL>|<TOPIC>|<topic>) [[of] <LABEL>|<TOPIC>|<topic>] [<LABEL>|<TOPIC>|<topic>]`,
  is: `is, are, will|would|should|must [<adverb>] be, needs|has to be, should read|say`,
  doing: `<verb> [me|us] [<object>] [up|out|off|there] [to <verb> [<object>] [up|out|off|there]]`,
  verb: `<action>, <change>, <plainVerb>, <TOPIC>, <LABEL>+`,
  /** What a flow does. */
  action: `<carryOut>, buy, purchase, transfer, borrow, apply, rent`,
  plainVerb: `get, give, put [in|down], use, take, have, try, find, search [for], look [for|at|up], check, see, do, say, go [with|for], come,
    choose, select, pick, keep, add, show, be, using, taking, watch, hear, listen to, eat, visit, visiting`,
  change: `change, edit, update, modify, amend, adjust, switch, swap, replace, fix, set, correct <it>|the|my, reschedule, move, make <it>`,
  object: `<it>, one, something, anything, someone, somewhere, sometime, [<determiner>] [<judgement>] <thing>+, [<determiner>] <known> of <known>`,
  thing: `<known>, <bookable>`,
  /** Things that people book or order, which any flow may be about. */
  bookable: `table, tables, room, rooms, ride, car, cab, taxi, trip, flight, flights, hotel, hotels, event, events, delivery, payment, space, spot`,
  /** A thing that the flow has no word for. It says what is wanted, and so changes no value after it. */
  novelObject: `<determiner> [<known>] <NOUN> [<NOUN>|<known>]`,
  known: `<LABEL>, <TOPIC>, <topic>`,
  topic: `reservation, reservations, booking, appointment, request, application, plan, transaction, process, option, place`,
  complement: `for me|us, (<for>|<of>|<at>|<in>|<to>|with) [<determiner>] <thing>+, to <verb> [<object>]`,

  item: `[<rejecting>] [<adverb> / the one] [<preposition>] [<bound>|<hedge>] [<preposition>] [<determiner>] [<hedge>] <labelled>,
    <or> [<preposition>] [<determiner>] <VALUE> [<LABEL>], <dash> <VALUE> [<LABEL>], [<and>] <LABEL>+ [<it>] <introduced>, <complement> <introduced>`,
  introduced: `[<adverb>] [<hedge>] <preposition> [<hedge>] [<determiner>] <labelled>`,
  labelled: `[<LABEL>+ [<naming>] [<link>] [<link>] [<determiner>] [<hedge>]] [<position>|<picking>] <VALUE> [one] [[kind|sort|type of] <thing>+],
    <naming> <TEXT>, <TEXT> area`,
  closing: `instead, only, [in] total, altogether, onwards, too, as well, now, right now, for me|us, <complement>, (<is>|as) [<determiner>] <LABEL>+ [of <determiner> <thing>], is my name, here, speaking, sharp,
    in the|my|our group|party, is where|what|who|when i|we <plainWish>,
    (is|was|got / has been) <TOPIC>,
    [<isOrWill>|<seems>] [also] [<degree>] (<approval>|<acknowledgement>|<correct> / enough|best|better) [<forMe>] [too],
    (works / will|would|should work|do / suits me|us) [<well>|best|better] [<forMe>], it is`,
  plainWish: `want [to <verb>], need, would like, prefer`,
  preposition: `<for>, <at>, <of>, <from>, <to>, <in>, on, <with>, <without>, by, <spread>, near, under`,
  hedge: `about, around, approximately, roughly, exactly, just, only, a total|group|party of`,
  rejecting: `<not>, <insteadOf>`,
  determiner: `the, my, our, this, that, these, those, a, an, some, any, your, their`,
  link: `<is>, to, of, as, equals, :, =, #`,
  and: `and [also], also, &`,
  or: `or, /`,
  dash: `-, –, —`,
  for: `for`,
  at: `at, @`,
  of: `of`,
  from: `from, starting [from|on], out of`,
  to: `to, into, <until>, →, going|heading|headed to`,
  until: `[up] till|until, til, through, up to`,
  in: `in, located|based in`,
  with: `with, include, including`,
  without: `without, no`,
  /** "Over three years" may be the time that an amount is spread over. */
  spread: `over`,
  subject: `i, we, you, they, he, she, there`,
  contactFrame: `[you can] reach|contact|call|email|text|ring|mail me at|on`,

  // Choices.
  picking: `ending|ends|ended [in|with], last [four] digits [are]`,
  position: `number, option, choice, item, #`,
  lastOne: `last, final, bottom`,
  /** What may stand between the words that name one choice. */
  withinName: `the, one, with, on, at, of, in, for, <picking>`,

  // What keeps a value in the same clause from being even a guess.
  not: `not, never, neither, nor, no good|way|longer|use`,
  insteadOf: `instead of, rather than, in place of`,
  exception: `except, excluding, other than, apart|aside from, besides, anything|anywhere|anytime|anyone|anybody|everything|everyone|everybody|all but, any <NOUN>|<known>|time|day but,
    avoid, avoiding, skip, forget, unless, bar`,
  objection: `too <NOUN>|much|many|late|early|soon|far|long|little|few|<VALUE>, is|are|was|were|sounds (out|off|full|booked|taken / bad|impossible|difficult|terrible|awful|wrong|tricky|hopeless|useless / a problem),
    busy, away, unavailable, closed, clash, clashes, i|we work, (i am / we are) working|off|out|abroad, hate, dislike`,
  /** The clause tells of something else: "I earn 50k". */
  background: `earn, earns, earning, owe, owes, paid, spent, was|were <VALUE>, old, aged, since, previous, existing,
    last time, used to, my|our|his|her <NOUN> is <VALUE>`,
  /** Directly before a value, these make it part of another. */
  offset: `half [of], double, twice, triple, times, third|quarter|fraction|rest|part|most of, plus, minus, +, extra, additional, another,
    (increase|decrease|reduce|raise|lower|cut|up|down) [<it> / [<determiner>] <known>+] by, <change> [<it> / [<determiner>] <known>+] by,
    week|weeks|weekend|month|months|day|days|hour|hours from|on|of|before|after, eve of, every, each`,
  /** Before a day of the week, these name a day of the year. */
  holiday: `easter, palm, good, black, cyber, ash, shrove, holy, whit, mothering, holiday`,
  /** Directly after one, these do. */
  offsetAfter: `more, less, fewer, extra, additional, other, others, later, earlier, after|before next|last|that|<NOUN>, plus, minus, week, off, each, apiece`,
  bound: `more|less|fewer|later|earlier than, no more|less|later|earlier than, over, under, above, below, at least|most, up to, upto, between,
    before, after, within, max, min, maximum, minimum, <, >`,
  /** These have a word of refusal, and refuse nothing. */
  harmless: `do not know|mind|care, not sure|certain, no problem|idea, why not, can not wait, if not, or not, how much longer`,
  contrast: `but, however, though, although, yet`,
  condition: `if, only if, unless, provided, providing, as|so long as, assuming, on condition, depends, depending, subject to,
    only when|after|once`,
  /** What ends a clause, besides a comma and "and". */
  conjunction: `so, because, as, while, whereas`,
  vague: `something, anything, somewhere, anywhere, else, other, another, different, same, alternative, cheaper, bigger,
    smaller, larger, earlier, sooner, closer, longer, shorter, higher, lower, nothing, nowhere, upgrade, less, discount`,
} as const;
