/** The words around names, places and addresses. The notation is described in `grammar/rules.ts`. */
export const NAMES = {
  /** After these comes a person's name, whatever it looks like. */
  nameFrame: `[my|the|our] [full] name (is / :), [you can / people|they / please / just] call me, i am called, i go by,
    [it [should|will be / is]] under [the] name [of], in the name of`,
  /** After these, what looks like a name is one. */
  selfFrame: `i am, this is, it is`,
  /** After these, what looks like a full name may be one. */
  inNameOf: `for, under`,
  placeFrame: `i|we live|stay|work in|at|on|near, (i am / we are) [living|staying|based|located] in|at|near|from`,
  /** What comes before a place. */
  placeLead: `<in>, near, around, visiting, leaving, outside`,
  naming: `[is] called|named|titled|entitled, call|name it`,
  /** What comes before the name of whoever made something. */
  makerLead: `by, like`,
  honorific: `mr, mrs, ms, miss, mx, dr, doctor, prof, professor, sir`,
  /** Words that are written with a full stop inside a name. */
  abbreviation: `mr, mrs, ms, mx, dr, prof, st, ste, mt, ft, jr, sr, ave, rd, blvd, apt, vs`,
  /** Small words inside a name. In a person's, the last name begins with them. */
  particle: `de, del, della, di, da, do, dos, du, la, le, el, al, van, von, der, den, ter, bin, ibn, y`,
  withinPlace: `of, upon, on, the`,
  withinTitle: `of, the, a, and, &, vs, v, versus, +, -, :, with`,
  /** Ordinary words with which many places begin. */
  namePart: `new, north, south, east, west, port, fort, saint, lake, mount`,
  streetKind: `street, st, road, rd, avenue, ave, lane, ln, drive, dr, boulevard, blvd, way, court, ct, place, pl, square, sq,
    terrace, close, crescent, highway, hwy, parkway, pkwy, circle, trail, row, gardens, grove, plaza, alley, expressway`,
  addressUnit: `suite, ste, apt, apartment, unit, flat, floor, building, room, #, po box`,
  /** Everyday words that are also common names of people or places. */
  alsoName: `will, may, mark, bill, grant, rose, hope, grace, joy, faith, frank, jack, rob, pat, sue, don, ray, roger, guy, art, max,
    april, june, august, brown, green, white, black, gray, grey, young, king, long, hill, wood, woods, hall, bell, day, price,
    cook, page, west, park, stone, fox, wolf, love, best, case, rich, banks, little, short, smith, baker, miller, carter,
    taylor, walker, turner, hunter, mason, cooper, fisher, foster, ward, lane, reed, nice, bath, reading, mobile, split, orange, deal`,
  /** Adjectives that judge a thing, and do not say what sort it is. */
  judgement: `<approval>, interesting, fun, new, best, decent, cheap, local, nearby, available, particular, specific, certain, upcoming, few`,
  /** Words that are never part of a value, unless it is written as a name. */
  functionWord: `i, me, my, mine, myself, we, us, our, you, u, your, yours, he, him, his, she, her, it, its, they, them, their, this, that,
    these, those, there, here, a, an, the, some, any, all, each, every, both, either, none, no, not, never, am, is, are, was, were,
    be, been, being, do, does, did, have, has, had, will, would, shall, should, can, could, may, might, must, and, or, but, nor,
    so, if, as, than, then, because, while, though, although, unless, until, till, of, for, at, to, from, in, on, by, with, without,
    about, around, near, into, onto, over, under, above, below, between, before, after, since, during, through, via, per,
    up, down, out, off, what, which, when, where, who, whom, whose, why, how, too, very, just, only, also, still, already,
    again, now, yet, more, most, less, much, many, half, twice, double, next, last, please, yes, ok, okay, maybe, perhaps,
    except, instead, rather, other, another, else, same, different, alternative, something, anything, nothing, everything,
    someone, anyone, somewhere, anywhere, one, really, actually, let`,
  noContent: `<functionWord>, <vague>, <exception>, <offset>, <bound>, <hesitation>, <polite>, <thanks>, <yes>, <no>, <wrong>, <objection>`,
  /** No name is made of these, though a dictionary may lack them. */
  exclamation: `lol, lmao, omg, wtf, ugh, meh, blah, bleh, eh, yo, bro, dude, duh, haha, hahaha, argh, wow, idk, fuck, fucking,
    shit, cunt, crap, damn, bitch, asshole, bullshit, wanna, gonna, gotta, dunno, online, email, okay, info, wifi, website, app`,
} as const;
